"""Cores as others ship them: with Xeda files, with a source list, or with neither."""

import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lwcbench.base.errors import BuildError, JobError, UnsuitableError, UserError
from lwcbench.inputs import discover, hdl
from lwcbench.inputs.design import load_design
from lwcbench.system.cache import Cache

ID = "crypto_aead/cipher/theirs"
TOP = "entity LWC is end;"
XEDA = """
name = "example"
language.vhdl.standard = "93"
[rtl]
sources = ["src_rtl/core.vhd", { file = "src_rtl/LWC.vhd" }]
top = "lwc"
[tb.generics]
G_FNAME_PDI.file = "KAT/pdi.txt"
[lwc]
aead.algorithm = "first"
hash.algorithm = "%s"
"""


def lay_out(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def found_in(path, named=None):
    return discover([path], Cache(path / "cache"), named=named).implementations


def design_of(path, named=ID):
    (found,) = found_in(path, named)
    return load_design(found)


@pytest.fixture
def package(tmp_path):
    """As the LWC development package lays things out: shared files are reached through links."""
    files = {"LWC_rtl/LWC.vhd": TOP, "core/src_rtl/core.vhd": "", "core/pyproject.toml": "[tool]"}
    files |= {"core/v1.toml": XEDA % "", "core/v2.toml": XEDA % "second"}
    lay_out(tmp_path, files)
    (tmp_path / "core/src_rtl/LWC.vhd").symlink_to("../../LWC_rtl/LWC.vhd")
    return tmp_path / "core"


def test_each_xeda_file_is_a_core_for_each_cipher_that_it_names(package):
    found = found_in(package)
    ids = ["crypto_aead/first/v1", "crypto_aead/first/v2", "crypto_hash/second/v2"]
    assert [each.id for each in found] == ids
    assert found[2].locator == (str(package), "--only", ids[2])
    design = load_design(found[0])
    assert design.vhdl == ("src_rtl/core.vhd", "src_rtl/LWC.vhd")
    assert (design.top, design.is_vhdl_2008) == ("LWC", False)


def test_a_xeda_file_may_be_named_itself(package):
    (found,) = found_in(package / "v1.toml")
    assert (found.id, found.locator) == ("crypto_aead/first/v1", (str(package / "v1.toml"),))
    assert [each.id for each in found_in(package / "v2.toml", ID)] == [ID]
    with pytest.raises(UserError, match=r"2 were found .*name one, such as .*v1\.toml"):
        found_in(package, ID)


def test_only_a_file_that_is_named_itself_reaches_across_its_checkout(tmp_path):
    description = "rtl.sources = ['../shared/top.vhd']\nlwc.aead.algorithm = 'first'"
    lay_out(tmp_path, {"shared/top.vhd": TOP, "core/v1.toml": description})
    with pytest.raises(BuildError, match="leads out of the named tree"):
        design_of(tmp_path / "core/v1.toml")
    (tmp_path / ".git").mkdir()
    assert design_of(tmp_path / "core/v1.toml").vhdl == ("../shared/top.vhd",)
    with pytest.raises(BuildError, match="leads out of the named tree"):
        design_of(tmp_path / "core")


def test_a_xeda_file_with_dependencies_is_skipped(package):
    (package / "v1.toml").write_text("dependencies = [{ uri = './LWC.toml' }]\n" + XEDA % "")
    with pytest.raises(UnsuitableError, match="dependencies"):
        design_of(package / "v1.toml")


@pytest.mark.parametrize(
    "listing",
    [
        b"a b.vhd\nsub/c.v\nLWC.vhd",
        b"\xef\xbb\xbf a b.vhd \r\n\r\nsub\\c.v\t\r\nLWC.vhd\r\n\r\n",
        b"# in order\na b.vhd  -- first\n./sub/c.v\n// gone.v\nLWC.vhd\n",
        "a b.vhd\r\nsub/c.v\r\nLWC.vhd".encode("utf-16"),
    ],
)
def test_a_source_list_however_it_was_typed(tmp_path, listing):
    files = {"src_rtl/v1/a b.vhd": "", "src_rtl/v1/sub/c.v": "", "src_rtl/LWC/LWC.vhd": TOP}
    files |= {"src_rtl/v1/source_list.txt": listing, "src_tb/source_list.txt": "LWC_TB.vhd"}
    lay_out(tmp_path, files)
    for path in (tmp_path, tmp_path / "src_rtl/v1", tmp_path / "src_rtl/v1/source_list.txt"):
        design = design_of(path)
        assert (design.vhdl, design.verilog) == (("a b.vhd", "../LWC/LWC.vhd"), ("sub/c.v",))


@pytest.mark.parametrize(
    ("listing", "words"),
    [
        (b"\n", "names no file"),
        (b"\xe9.v", "cannot be read as text"),
        (b"a.v", "a.v, which is mis"),
    ],
)
def test_a_source_list_that_cannot_be_used(tmp_path, listing, words):
    with pytest.raises(BuildError, match=f"^source_list.txt .*{words}"):
        design_of(lay_out(tmp_path, {"source_list.txt": listing}))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([b"top.vhd", b"\n", b"\r", b"..", b"/", b"\\", b"\0", b"\xff"])))
def test_any_source_list_is_read_or_refused_with_a_reason(tmp_path, pieces):
    lay_out(tmp_path, {"top.vhd": TOP, "source_list.txt": b"".join(pieces)})
    with contextlib.suppress(JobError):
        assert design_of(tmp_path).vhdl == ("top.vhd",)


def test_a_folder_of_sources_alone_is_a_core_once_it_has_an_id(tmp_path):
    lay_out(tmp_path, {"b.v": "module lwc; endmodule", "a.vhd": "", "notes.txt": ""})
    assert not found_in(tmp_path)
    design = design_of(tmp_path)
    assert (design.top, design.verilog, design.vhdl) == ("lwc", ("b.v",), ("a.vhd",))


def test_the_shares_of_a_core_are_those_of_its_package(tmp_path):
    top = "constant PDI_SHARES : positive := 3; entity LWC_SCA is end;"
    lay_out(tmp_path, {"source_list.txt": "top.vhd", "top.vhd": top})
    assert design_of(tmp_path).sizes.shares == (3,) * 5


def test_the_packages_switch_for_a_low_reset_is_heeded(tmp_path):
    switch = "constant ASYNC_RSTN : boolean := %s;"
    lay_out(tmp_path, {"a.vhd": f"-- {switch % 'true'}\n{switch % 'false'} {TOP}"})
    assert design_of(tmp_path).reset_active_high
    lay_out(tmp_path, {"a.vhd": f"{switch % 'True'} {TOP}"})
    assert not design_of(tmp_path).reset_active_high


@pytest.mark.parametrize(("top", "inner"), [("false", "true"), ("true", "false")])
def test_only_the_tops_generic_asks_for_a_low_reset(top, inner):
    entity = "entity %s is generic (G_ASYNC_RSTN : boolean := %s); end;"
    files = {"a.vhd": (entity % ("fifo", inner) + entity % ("AEAD", top)).encode()}
    assert hdl.asks_for_low_reset(files, "AEAD") == (top == "true")


MODULE = "module %s(input [7:0] pdi_data, sdi_data, output do_data); endmodule\n"
ENTITY = "ENTITY mine IS port (pdi_data, sdi_data : IN bit; do_data : out bit); END;"


@pytest.mark.parametrize(
    ("files", "top"),
    [
        ({"a.vhd": "-- entity LWC is end;\nentity Aead is end;"}, "Aead"),
        ({"a.vhd": "entity LWC_wrapper is end; entity LWC_2Pass is end;"}, "LWC_2Pass"),
        (
            {"a.v": MODULE % "mine" + "module tb; reg pdi_data, sdi_data, do_data; endmodule"},
            "mine",
        ),
        ({"a.vhd": ENTITY, "b.v": "/* module lwc; */"}, "mine"),
        ({"a.vhd": ENTITY, "b.v": "module aead(input a); endmodule"}, "mine"),
    ],
)
def test_the_top_module_is_read_from_the_sources(files, top):
    assert hdl.find_top({name: text.encode() for name, text in files.items()}, None) == top


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (MODULE % "a" + MODULE % "b", "a and b could each"),
        ("module a; endmodule", "ports of its own"),
    ],
)
def test_a_top_module_that_cannot_be_told(text, words):
    with pytest.raises(JobError, match=words):
        hdl.find_top({"a.v": text.encode()}, None)
