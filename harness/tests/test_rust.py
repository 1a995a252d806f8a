"""A crate is built by cargo, and then checked and measured as C is."""

import shutil
from pathlib import Path

import pytest

from lwcbench.base.vocabulary import Depth
from lwcbench.system import tools
from planting import API, checks, coverage, verdict_on
from support import lwcbench

pytestmark = pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed")

CRATE = Path(__file__).parent / "fixtures" / "crate"
ENCRYPT_BEGINS = "let (body, tag) = c.split_at_mut"
M4 = "thumbv7em-none-eabi"


def crate(root, changes=None, manifest=""):
    folder = shutil.copytree(CRATE, root / "crypto_aead/ascon128v12/crate")
    (folder / "api.h").write_text(API)
    code = (folder / "src/lib.rs").read_text()
    for old, new in (changes or {}).items():
        assert old in code
        code = code.replace(old, new)
    (folder / "src/lib.rs").write_text(code)
    (folder / "Cargo.toml").write_text((CRATE / "Cargo.toml").read_text() + manifest)
    return folder


def before_encrypting(code):
    return {ENCRYPT_BEGINS: f"{code} {ENCRYPT_BEGINS}"}


def test_a_crate_passes_and_is_measured(tmp_path):
    options = ("-p", "x86-64", "--build", "gcc-O2", "--lengths", "16", "--json")
    result = lwcbench("bench", folder := crate(tmp_path), *options, workspace=tmp_path)
    verdict = result.verdict
    assert (verdict["status"], verdict["no_overlap"]) == ("pass", True), verdict["reason"]
    assert verdict["flags"] == "rustc -Copt-level=2 -Ctarget-cpu=native"
    assert verdict["tools"]["rustc"].startswith("rustc ")
    assert {"cycles", "code_bytes"} <= {each["metric"] for each in result.records("measurement")}
    assert not (folder / "target").exists()


def test_a_branch_on_the_key_is_found(tmp_path):
    leak = before_encrypting("if k[0] & 1 == 1 { unsafe { core::ptr::read_volatile(n) }; }")
    verdict = verdict_on(crate(tmp_path, leak), tmp_path)
    assert checks(verdict) == ["constant-time"]
    assert coverage(verdict)["sanitizer"].ran == 0


@pytest.mark.parametrize(
    ("changes", "status", "words"),
    [
        (before_encrypting("assert!(m.len() != 9);"), "fail", "encrypt(mlen=9"),
        (
            {"x[4] ^= 1;": "x[4] ^= unsafe { core::ptr::read_volatile(8 as *const u64) };"},
            "fail",
            "subject::duplex",
        ),
        (before_encrypting("let _: u8 = m;"), "fail", "src/lib.rs:43:17: error[E0308]"),
        ({"#![no_std]": "", **before_encrypting("let m = &m.to_vec()[..];")}, "pass", ""),
        (
            before_encrypting("extern crate alloc; let m = &alloc::vec::Vec::from(m)[..];"),
            "pass",
            "",
        ),
    ],
    ids=["a panic", "a crash", "a slip", "with std", "with alloc"],
)
def test_what_becomes_of(changes, status, words, tmp_path):
    verdict = verdict_on(crate(tmp_path, changes), tmp_path, depth=Depth.QUICK)
    assert (verdict.status, words in verdict.reason) == (status, True), verdict.reason


def test_the_c_interface_and_a_dependency_beside_the_tree(tmp_path):
    folder = tmp_path / "crypto_hash/mine/ref"
    (folder / "src").mkdir(parents=True)
    shutil.copytree(CRATE / "permutation", tmp_path / "permutation")
    manifest = (CRATE / "Cargo.toml").read_text().replace('"permutation"', '"../../../permutation"')
    (folder / "Cargo.toml").write_text(manifest)
    (folder / "api.h").write_text("#define CRYPTO_BYTES 8\n")
    (folder / "src/lib.rs").write_text("""
        #[no_mangle]
        pub unsafe extern "C" fn crypto_hash(out: *mut [u8; 8], m: *const u8, mlen: u64) -> i32 {
            let mut x = [0; 5];
            for i in 0..mlen { x[0] ^= *m.add(i as usize) as u64; permutation::permute(&mut x, 2) }
            *out = x[0].to_le_bytes();
            0
        }""")
    assert checks(verdict_on(folder, tmp_path, depth=Depth.QUICK)) == ["no-reference"]


def test_new_wraps_a_crate_that_it_lies_in(tmp_path):
    library = shutil.copytree(CRATE, tmp_path / "library")
    lwcbench("new", "crypto_aead/ascon128v12/theirs", "--wrap", library, workspace=tmp_path)
    adapter = library / "crypto_aead/ascon128v12/theirs/src/lib.rs"
    code = adapter.read_text()
    for call in ("encrypt(c, m, ad, nsec, npub, k)", "decrypt(m, nsec, c, ad, npub, k)"):
        code = code.replace("todo!()", f"subject::crypto_aead_{call}", 1)
    adapter.write_text(code)
    verdict = verdict_on(adapter.parents[1], tmp_path, depth=Depth.QUICK)
    assert verdict.status == "pass", verdict.reason


def test_a_build_script_stays_in_the_sandbox(tmp_path):
    folder, mark = crate(tmp_path), tmp_path / "escaped"
    (folder / "build.rs").write_text(f'fn main() {{ std::fs::write("{mark}", "").unwrap() }}')
    verdict = verdict_on(folder, tmp_path, depth=Depth.QUICK)
    assert "failed to run custom build command" in verdict.reason
    assert not mark.exists()


def test_what_is_missing_is_named(tmp_path, monkeypatch):
    folder = crate(tmp_path, manifest='never-fetched = "1"\n')
    verdict = verdict_on(folder, tmp_path)
    assert (verdict.status, "run `cargo fetch`" in verdict.reason) == ("skipped", True)
    assert "no prebuilt target" in verdict_on(folder, tmp_path, "atmega328p").reason
    version = tools.version
    monkeypatch.setattr(tools, "version", lambda tool: None if tool == "cargo" else version(tool))
    assert verdict_on(folder, tmp_path).reason.startswith(
        "cargo is missing; to get it: install Rust"
    )


def test_on_a_cortex_m_it_is_checked_if_its_target_is_there(tmp_path):
    verdict = verdict_on(crate(tmp_path), tmp_path, "cortex-m4")
    if Path(tools.answer("rustc", "--print", "target-libdir", "--target", M4)).is_dir():
        assert verdict.status == "pass", verdict.reason
    else:
        assert verdict.reason.endswith(f"rustup target add {M4}")
