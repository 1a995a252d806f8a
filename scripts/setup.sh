#!/bin/sh
# Installs the system packages that are missing, and builds .venv from requirements.lock.
#   --for-run    only what `make run` uses
#   --for-tests  also what only the tests use
# shellcheck disable=SC2046,SC2086
set -eu
cd "$(dirname "$0")/.."
purpose=${1:-}
log=$PWD/.lwcbench/setup.log

if [ "$(uname -s)" != Linux ]; then
    echo "lwcbench needs Linux. Use Debian in a virtual machine, or in WSL on Windows." >&2
    exit 1
fi
system=$([ -r /etc/os-release ] && . /etc/os-release && echo "${ID:-} ${ID_LIKE:-}" || true)

needed="gcc g++ binutils libc6-dev bubblewrap python3 python3-venv ca-certificates"

# On each line, what is lost without the packages after the colon.
optional="the constant-time check on x86-64: valgrind
timings on x86-64: libbenchmark-dev
Cortex-M: gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm
cores: verilator"
[ "$purpose" = --for-run ] || optional="$optional
Clang's builds: clang
the sanitizers in Clang's builds: libclang-rt-dev
code that calls OpenSSL: libssl-dev
C++ on Cortex-M: libstdc++-arm-none-eabi-newlib
leakage of software: libunicorn-dev
RISC-V: gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf qemu-system-misc
atmega328p: gcc-avr avr-libc libsimavr-dev libelf-dev
msp430: clang lld mspdebug
asic-osu018: opensta"
if [ "$purpose" = --for-tests ]; then
    needed="$needed git tcl texlive-latex-base texlive-latex-recommended"
    # Ubuntu has Chromium only as a snap; the browser tests use one if it is on PATH.
    case "$system" in debian*) optional="$optional
tests in a browser: chromium-headless-shell fonts-dejavu-core" ;; esac
    command -v cargo >/dev/null || optional="$optional
tests of Rust: cargo"
    # Debian 12's own compilers still take old C.
    ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release || optional="$optional
tests with a newer compiler: clang-16"
fi

missing_of() {
    for package; do
        dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null | grep -qx installed ||
            printf ' %s' "$package"
    done
}

apt_get() {
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -y -q "$@" </dev/null >>"$log" 2>&1
}

install() {
    apt_get install --no-install-recommends "$@"
}

last_error() {
    grep '^E: ' "$log" | tail -n 1
}

# After apt has refused the whole list, or where nobody may install anything.
install_by_parts() {
    if [ -n "$(missing_of $needed)" ] && ! { $can_install && install $needed; }; then
        echo "These could not be installed:$(missing_of $needed)" >&2
        if $can_install; then echo "$(last_error); see $log" >&2; fi
        exit 1
    fi
    echo "$optional" | while IFS=: read -r what packages; do
        packages=$(missing_of $packages)
        if [ -n "$packages" ] && ! { $can_install && install $packages; }; then
            echo "Going on without $what, for lack of$packages. $(last_error)" >&2
        fi
    done
}

install_packages() {
    missing=$(missing_of $needed $(echo "$optional" | cut -d: -f2))
    [ -n "$missing" ] || return 0
    : >"$log"
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    can_install=true
    echo "Installing:$missing"
    if ! $as_root true; then
        echo "That takes root. Have this run: apt-get install$missing" >&2
        can_install=false
    fi
    # One source that is out of reach need not be one that matters.
    if $can_install; then apt_get update || true; fi
    { $can_install && install $missing; } || install_by_parts
}

unpack_cells() {
    scripts/setup-cells.sh >>"$log" 2>&1 ||
        echo "Going on without asic-osu018, for lack of its cell library; see $log" >&2
}

find_python() {
    for python in /usr/bin/python3 python3; do
        if "$python" -c 'import sys, venv; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "lwcbench needs Python 3.11 or later." >&2
    exit 1
}

build_venv() {
    # The path is part of the stamp, because a virtual environment cannot be moved.
    stamp=$({ pwd && cat requirements.lock pyproject.toml; } | cksum)
    [ "$(cat .venv/stamp 2>/dev/null)" != "$stamp" ] || return 0
    echo "Building .venv"
    python=$(find_python)
    if command -v uv >/dev/null; then
        uv venv -q --allow-existing --python "$python" .venv
        install="uv pip install -q --compile-bytecode --python .venv/bin/python"
    else
        "$python" -m venv --clear .venv
        install=".venv/bin/python -m pip install -q"
    fi
    $install -r requirements.lock
    $install --no-deps --no-build-isolation -e .
    .venv/bin/python -m compileall -q harness/lwcbench
    echo "$stamp" >.venv/stamp
}

case "$system" in
*debian* | *ubuntu*)
    mkdir -p "${log%/*}"
    install_packages
    [ "$purpose" = --for-run ] || unpack_cells
    ;;
*)
    echo "This is neither Debian nor Ubuntu. Install your system's equivalents of:" \
        $needed $(echo "$optional" | cut -d: -f2)
    echo "Afterwards, .venv/bin/lwcbench doctor shows what is still missing."
    ;;
esac
build_venv

# Debian has no actionlint. Without it, the test of the workflows is skipped.
if [ "$purpose" = --for-tests ] && [ ! -d .venv/actionlint ] && command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$PWD/.venv/actionlint" -c conda-forge actionlint
fi
