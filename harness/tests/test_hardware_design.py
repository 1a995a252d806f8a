"""design.toml, and the one Verilog text that is made from its sources."""

import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hardware_support import design_in, write_core
from lwcbench.base.errors import BuildError, JobError, UnsuitableError
from lwcbench.base.vocabulary import InputLimits, Operation, Sizes
from lwcbench.building.rtl.verilog import preprocess, synthesizable_part
from lwcbench.system.cache import Cache

FILES = {"core.v": "module lwc; endmodule\n"}


def test_a_loose_file_gets_the_schemas_defaults(tmp_path):
    settings = "unheard_of = 1\n[tb]\nsources = ['gone.vhd']\n[lwc]\nhash.algorithm = ''"
    design = design_in(write_core(tmp_path, FILES, settings))
    assert design.sizes == Sizes(key=16, nonce=16, expansion=16)
    assert (design.top, design.clock, design.reset) == ("lwc", "clk", "rst")
    assert set(design.sources.files) == {"design.toml", "core.v"}
    assert design_in(tmp_path, Operation.HASH).sizes == Sizes(digest=32)


def test_the_files_sizes_come_before_the_known_ones(tmp_path):
    write_core(tmp_path, FILES, "[lwc]\naead.tag_bits = 64")
    design = design_in(tmp_path, known=Sizes(key=20, nonce=12, expansion=16))
    assert design.sizes == Sizes(key=20, nonce=12, expansion=8)


def test_input_limits(tmp_path):
    file = write_core(tmp_path, FILES) / "design.toml"
    file.write_text("max_message_bytes = 2047\nmax_ad_bytes = 1023\n" + file.read_text())
    assert design_in(tmp_path).sources.limits == InputLimits(2047, 1023)


@pytest.mark.parametrize(
    ("listed", "settings", "error", "words"),
    [
        (["core.v"], "top = ", BuildError, "^design.toml: not valid TOML"),
        (["gone.v"], "", BuildError, "names gone.v, which is missing"),
        (["../outside.v"], "", BuildError, "leads out of the named tree"),
        (["/core.v"], "", BuildError, "rtl.sources.0"),
        (["design.toml"], "", BuildError, "names no .v, .sv or .vhd file"),
        (["core.v"], "top = 'lwc; stat'", BuildError, "rtl.top"),
        (["core.v"], "parameters.W = '1; stat'", BuildError, "rtl.parameters.W"),
        (["core.v"], "[lwc]\naead.key_bits = 12", BuildError, "lwc.aead.key_bits"),
        (["core.bsv"], "", UnsuitableError, "needs a generator"),
        (["core.v"], "[lwc]\nports.pdi.num_shares = 0", BuildError, "num_shares"),
        (["core.v"], "[lwc]\naead.input_sequence.encrypt = ['ad']", UnsuitableError, "sequence"),
    ],
)
def test_a_file_that_cannot_be_used(tmp_path, listed, settings, error, words):
    (tmp_path / "outside.v").touch()
    with pytest.raises(error, match=words):
        design_in(write_core(tmp_path / "core", FILES, settings, listed))


def test_the_secret_message_number_is_part_of_the_expansion(tmp_path):
    write_core(tmp_path, FILES, "[lwc]\naead.tag_bits = 64")
    design = design_in(tmp_path, known=Sizes(16, 16, 16, 32))
    assert (design.sizes.nsec, design.sizes.expansion) == (16, 24)
    assert design.encrypt_order == ("npub", "nsec", "ad", "data")


KEYS = ["rtl", "rtl.sources", "rtl.top", "rtl.clock", "rtl.reset.pin", "rtl.parameters.W", "lwc"]
KEYS += ["lwc.block_bits", "lwc.block_bits.xt", "lwc.ports.pdi", "lwc.aead.input_sequence.decrypt"]
VALUES = ["0", "-8", "64", "true", "1.5", "''", "'x'", "[]", "[1]", "['.']", "['core.v']", "{}"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(KEYS), st.sampled_from(VALUES), max_size=3))
def test_any_file_is_read_or_refused_with_a_reason(tmp_path, entries):
    lines = [f"{key} = {value}" for key, value in ({"rtl.sources": "['core.v']"} | entries).items()]
    (write_core(tmp_path, FILES) / "design.toml").write_text("\n".join(lines))
    with contextlib.suppress(JobError):
        assert design_in(tmp_path).verilog == ("core.v",)


def test_the_text_is_what_a_synthesizer_would_see(tmp_path):
    top = """`include "names.vh"
        module lwc;
        `ifdef VERILATOR wire simulated; `endif
        `ifdef SYNTHESIS wire `FROM_HEADER, `FROM_DESIGN; `endif
        // synopsys translate_off
        wire hidden;
        /* synthesis translate_on */
        initial $readmemh("table.hex", rom);
        endmodule
    """
    files = {"-a b/top.v": top, "-a b/names.vh": "`define FROM_HEADER first\n", "table.hex": "00"}
    write_core(tmp_path, files, "defines.FROM_DESIGN = 'second'", ["-a b/top.v"])
    design = design_in(tmp_path)
    assert set(design.sources.files) == {"design.toml", *files}
    text = preprocess(design, Cache(tmp_path / "cache")).text.decode()
    assert "first" in text and "second" in text
    assert "simulated" not in text and "hidden" not in text


def test_a_missing_header_is_named(tmp_path):
    design = design_in(write_core(tmp_path, {"core.v": '\n`include "gone.vh"\n'}))
    with pytest.raises(BuildError, match=r"core\.v:2.*gone\.vh"):
        preprocess(design, Cache(tmp_path / "cache"))


def test_only_hints_survive_of_the_comments():
    text = 'a // note\ncase (b) // synopsys parallel_case\n"// pragma translate_off" \\c//d e'
    kept = 'a  \ncase (b) /* synopsys parallel_case */\n"// pragma translate_off" \\c//d e'
    assert synthesizable_part(text) == kept


@given(st.lists(st.sampled_from(["\n", "/*", "*/", "//", '"', "\\", "a ", "pragma translate_off"])))
def test_line_numbers_never_move(pieces):
    text = "".join(pieces)
    assert synthesizable_part(text).count("\n") == text.count("\n")
