"""Our assembly for the Cortex-M0+, RISC-V and AVR, and the baselines' for the Cortex-M3 and M4."""

import subprocess

import pytest

from lwcbench.base.vocabulary import Depth
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS
from lwcbench.inputs import discover
from lwcbench.run.export import export_folder
from lwcbench.system.cache import Cache
from planting import coverage, verdict_on
from support import REPOSITORY, bundled

FOUND = discover([BUNDLED_IMPLEMENTATIONS], Cache(REPOSITORY)).implementations
RISC_V = "riscv64-unknown-elf-gcc -mabi=ilp32 --specs=picolibc.specs"

# Each way in which a source is configured; the nightly has every folder in every build.
SAMPLE = [
    ("crypto_aead/asconaead128/armv6m-fast", "cortex-m0plus"),
    ("crypto_aead/ascon80pqv12/armv6m-small", "cortex-m0plus"),
    ("crypto_hash/asconhashav12/armv6m-small", "cortex-m0plus"),
    ("crypto_aead/asconaead128/rv32", "rv32imc-zbkb"),
    ("crypto_aead/ascon128v12/rv32", "rv32imc"),
    ("crypto_hash/asconhash256/rv32", "rv32imc"),
    ("crypto_aead/aceae128v1/avr", "atmega328p"),
    ("crypto_hash/acehash256v1/avr", "atmega328p"),
    ("crypto_aead/spoc64sliscplight192v1/avr", "atmega328p"),
    ("crypto_aead/spoc128sliscplight256v1/avr", "atmega328p"),
    ("crypto_aead/aes128gcmv1/armv7m", "cortex-m4"),
    ("crypto_aead/aezv4/armv7m", "cortex-m3"),
    ("crypto_aead/chacha20poly1305/armv7m", "cortex-m4"),
    ("crypto_aead/chacha20poly1305/armv7m", "cortex-m3"),
    ("crypto_hash/blake2s/armv7m", "cortex-m4"),
    ("crypto_hash/blake2s/armv7m", "cortex-m3"),
    ("crypto_hash/sha256/armv7m", "cortex-m4"),
]
# These two multiply secrets, which is where constant time is most easily lost.
FULLY_CHECKED = [
    ("crypto_aead/aes128gcmv1/armv7m", "cortex-m4"),
    ("crypto_aead/chacha20poly1305/armv7m", "cortex-m3"),
]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("tuned")


@pytest.mark.parametrize(
    ("name", "families"),
    [
        ("armv6m-fast", ("ascon",)),
        ("armv6m-small", ("ascon",)),
        ("rv32", ("ascon",)),
        ("avr", ("ace", "spoc")),
        ("armv7m", ("aes", "aez", "chacha", "blake", "sha")),
    ],
)
def test_a_folder_serves_every_variant_of_its_family(name, families):
    family = [each for each in FOUND if each.primitive.startswith(families)]
    served = {(each.operation, each.primitive) for each in family if each.name == name}
    assert served == {(each.operation, each.primitive) for each in family}


@pytest.mark.parametrize(("identifier", "platform"), SAMPLE)
def test_passes(identifier, platform, workspace):
    is_full = (identifier, platform) in FULLY_CHECKED
    depth = Depth.STANDARD if is_full else Depth.QUICK
    verdict = verdict_on(bundled(identifier), workspace, platform, "gcc-Os", depth=depth)
    assert verdict.status == "pass", verdict.reason
    assert "our-ref" in verdict.evidence
    assert bool(coverage(verdict)["constant-time"].ran) == is_full


@pytest.mark.parametrize(("identifier", "platform"), SAMPLE)
def test_its_c_builds_without_warnings(identifier, platform, tmp_path):
    folder = export_folder(next(each for each in FOUND if each.id == identifier), tmp_path)
    compiler = {
        "atmega328p": "avr-gcc -mmcu=atmega328p",
        "rv32imc": f"{RISC_V} -march=rv32imc",
        "rv32imc-zbkb": f"{RISC_V} -march=rv32imc_zbkb",
    }.get(platform, f"arm-none-eabi-gcc -mthumb -mcpu={platform}")
    (folder / "example.c").unlink()
    script = f"{compiler} -std=c99 -Wall -Wextra -fsyntax-only *.c"
    done = subprocess.run(script, shell=True, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
