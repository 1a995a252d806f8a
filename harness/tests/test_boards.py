"""Boards behind a GDB server. QEMU's own stands in for one."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emulated_board import FLASH_BYTES, RAM_BYTES, Board
from in_process import lwcbench_here
from lwcbench.base.errors import MachineError, UnsuitableError, UserError
from lwcbench.base.workspace import BUNDLED_PLATFORMS, Workspace
from lwcbench.inputs.platforms import load_platforms
from lwcbench.inputs.settings import load_settings
from lwcbench.operations.calls import FaultKind
from lwcbench.targets.board import BoardTarget
from lwcbench.targets.board.counter import check_counter
from lwcbench.targets.board.packets import first_packet, framed
from planting import coverage, plant, verdict_on
from small_support import c_hash, figures, hash_target, hashing
from support import lwcbench
from toy_hash import lay_out

EXAMPLES = BUNDLED_PLATFORMS.parent / "docs/boards"
COUNTING = (
    "static uint8_t calls; out[0] = ++calls; out[1] = n; out[2] = n ? in[n - 1] : 0; out[3] = 0"
)


@pytest.fixture
def board(tmp_path, request):
    with Board(tmp_path, getattr(request, "param", "cortex-m4")) as board:
        yield board


def on(*parents):
    return pytest.mark.parametrize("board", parents, indirect=True)


def counting(board, more=""):
    return hash_target(board.root, "desk", c_hash(f"{COUNTING}; {more}"))


def test_right_code_passes_and_the_coverage_tells_what_a_board_cannot_show(board):
    verdict = verdict_on(plant(board.root), board.root, "desk")
    assert (verdict.status, verdict.extends) == ("pass", ["cortex-m4"]), verdict.reason
    tried = coverage(verdict)
    assert tried["kat-digest"].ran == 1089
    assert "too much for a debug link" in tried["forged-tag"].reason
    for check in ("constant-time", "out-of-bounds", "shared-state"):
        assert (tried[check].ran, "no trace" in tried[check].reason) == (0, True)
    for start, end in board.written():
        assert end <= FLASH_BYTES or board.ram <= start < end <= board.ram + RAM_BYTES


@on("cortex-m4", "cortex-m0plus", "rv32imc")
def test_after_a_fault_or_a_hang_the_next_session_starts_afresh(board):
    faults = """if (n == 1) __builtin_trap();
                if (n == 2) for (;;);
                if (n == 3) *(volatile uint16_t *)((uintptr_t)crypto_hash & ~1) = 0;"""
    calls = [hashing(bytes([n]) * 2000) for n in range(5)]
    expected = [bytes([n + 1, 2000 % 256, n, 0]) for n in range(5)]
    with counting(board, faults) as target:
        for length, kind in ((1, FaultKind.CRASH), (2, FaultKind.HANG), (3, None), (4, None)):
            first, last = target.run([hashing(b""), hashing(bytes(length))], 0.3)
            assert (first.output[0], last.fault and last.fault.kind) == (1, kind)
            assert [reply.output for reply in target.run(calls, 10)] == expected


def test_flash_is_erased_only_within_what_the_file_names(board):
    board.block_bytes = 0x1000
    with counting(board) as target:
        assert target.run([hashing(b"x")], 10)[0].output == b"\1\1x\0"
    assert any(packet.startswith(b"Z1") for packet in board.packets)
    ((start, end),) = (each for each in board.written() if each[0] < board.ram)
    assert (start, end % 0x1000, end <= FLASH_BYTES) == (0, 0, True)

    board.block_bytes, board.packets = 2 * FLASH_BYTES, []
    with pytest.raises(MachineError, match="would erase 0x0 to 0x40000"):
        BoardTarget(target.recipe, target.cache)
    assert list(board.written()) == []


def test_an_image_that_was_not_written_whole_gives_no_verdict(board):
    board.block_bytes, board.drops_writes = 0x1000, True
    table = "const char table[4000] = {[0 ... 3999] = 7};"
    with pytest.raises(MachineError, match="does not hold the image"):
        hash_target(board.root, "desk", c_hash("*out = table[n]", table))


def test_the_set_up_runs_first_and_its_hang_is_not_the_codes(board, monkeypatch):
    monkeypatch.setattr("lwcbench.targets.board.mailbox._START_SECONDS", 0.3)
    (board.folder / "clock.c").write_text("void lwc_board_setup(void) { for (;;) {} }")
    board.describe('setup = "clock.c"')
    with pytest.raises(MachineError, match="does not start on the board"):
        counting(board)


@pytest.mark.parametrize("counter", ["dwt", "systick"])
def test_a_counter_that_does_not_count_cycles_gives_none(board, counter):
    board.describe(f'counter = "{counter}"')
    with counting(board) as target, pytest.raises(UnsuitableError, match=f"`{counter}` does not"):
        figures(target, [0])


@pytest.mark.parametrize(
    "readings",
    [(0, 1000, 2000, 2000), (0, 3500, 7000, 7000), (0, 3000, 6100, 6000), (0, 3900, 6900, 6900)],
)
def test_the_counter_is_held_to_the_known_loop(readings):
    check_counter("dwt", (4500, 4002, 8001, 8002), 3)
    with pytest.raises(UnsuitableError, match="does not count cycles"):
        check_counter("dwt", readings, 3)


@on("rv32imc")
def test_jobs_take_turns_and_the_report_gives_the_models_error(board):
    lay_out(board.root, ["a", "b"])
    options = ("-p", "desk", "-p", "rv32imc", "--build", "gcc-O2", "--depth", "quick", "-j", "4")
    result = lwcbench_here("bench", *options, "--lengths", "16,1024", workspace=board.root)
    found = {
        (each["platform"], each["metric"], each["method"]): each["value"]
        for each in result.records("measurement")
        if each.get("message_bytes") == 1024
    }
    # This QEMU counts a cycle for each instruction.
    assert abs(found["desk", "cycles", "board"] - found["rv32imc", "instructions", "exact"]) < 8
    assert ("desk", "instructions", "exact") not in found
    turns = [packet[:1] for packet in board.packets if packet[:2] in (b"qS", b"z0")]
    assert turns == [b"q", b"z"] * 2

    lwcbench("report", workspace=board.root)
    row = (
        (board.root / "reports/latest/tables/model-errors.csv")
        .read_text()
        .splitlines()[1]
        .split(",")
    )
    real, model = found["desk", "cycles", "board"], found["rv32imc", "cycles", "model"]
    assert row[:4] == ["desk", "rv32imc", "2", "4"]
    assert float(row[6]) >= round(100 * (model - real) / real, 1) > 0
    assert "error against the boards" in (board.root / "reports/latest/index.html").read_text()


def test_a_lost_connection_is_no_verdict_and_resume_goes_on(board):
    lay_out(board.root, ["a", "b"])
    board.cut_at = 40
    options = ("-p", "desk", "--build", "gcc-O2", "--depth", "quick", "--lengths", "16", "-j", "1")
    with pytest.raises(UserError, match="has closed the connection"):
        lwcbench_here("nightly", *options, workspace=board.root)
    (file,) = board.root.glob("results/runs/*")
    assert file.read_text().count('"status":"skipped"') == 2
    file.write_bytes(file.read_bytes()[: file.read_bytes().index(b'"kind":"end"')])

    board.cut_at = None
    lwcbench_here("nightly", "--resume", workspace=board.root)
    assert file.read_text().count('"kind":"verdict"') == 2
    assert '"skipped"' not in file.read_text()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('address = "localhost:3333"', "", "address"),
        ("localhost:3333", "localhost", "a host and a port"),
        ("flash_start = 0x08000000", "", "needs flash_start and ram_start"),
        ("0x08000000", "0x20000000", "overlap"),
        ("ram_bytes = 131072", "ram_bytes = 40000", "driver's buffers"),
        ('"dwt"', '"mcycle"', "dwt or systick"),
        ('"dwt"', '"dwt"\nsetup = "none.c"', "no C file"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, old, new, words):
    shutil.copytree(EXAMPLES, tmp_path / "platforms")
    file = tmp_path / "platforms/stm32f4-discovery/platform.toml"
    file.write_text(file.read_text().replace(old, new))
    workspace = Workspace(tmp_path)
    platforms = load_platforms(workspace, load_settings(workspace))
    assert all(BoardTarget.tools(platforms[name]) for name in ("nrf52840-dk", "pico"))
    with pytest.raises(UserError, match=words):
        BoardTarget.tools(platforms["stm32f4-discovery"])


@given(st.binary(), st.sampled_from([b"", b"+", b"++"]), st.binary(max_size=4))
def test_any_bytes_survive_a_packet(body, before, after):
    assert first_packet(before + framed(body) + after) == (body, after)
    assert first_packet(framed(body)[:-1])[0] is None


def test_runs_are_expanded_and_damage_is_noticed():
    assert first_packet(b"$0* #7a")[0] == b"0000"  # the example in GDB's manual
    with pytest.raises(ValueError, match="checksum"):
        first_packet(b"$OK#00")
