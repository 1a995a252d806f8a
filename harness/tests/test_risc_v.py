"""What is particular to the RISC-V platforms."""

import pytest

from lwcbench.base.errors import BuildError, UnsuitableError
from lwcbench.base.vocabulary import InputLimits, Shape
from lwcbench.measure.footprint import measure_footprint
from lwcbench.measure.profile import profile
from lwcbench.operations.calls import FaultKind
from planting import plant, verdict_on
from small_support import assembly_hash, c_hash, figures, hash_target, hashing


def assembled(tmp_path, *lines, platform="rv32imc"):
    return hash_target(tmp_path, platform, assembly_hash(*lines, "li a0, 0", "ret"))


def test_right_code_passes_every_check(tmp_path):
    verdict = verdict_on(plant(tmp_path), tmp_path, "rv32imc-zbkb")
    assert (verdict.status, [each.check for each in verdict.coverage if not each.ran]) == (
        "pass",
        [],
    )


# The body of a loop, and the cycles that it adds to a turn by Hazard3's manual.
COSTS = {
    "mul t0, t0, t1; mulhu t0, t0, t1": 2,
    "lw t0, 0(sp); addi t1, t1, 1": 2,
    "lw t0, 0(sp); addi t0, t0, 1": 3,
    "lw t0, 0(a0); sw t0, 0(a0)": 2,
    "divu t0, t1, t2": 18,
    "j 2f; nop; 2:": 2,
    "beq t0, t0, 2f; nop; 2:": 2,
    "bne t0, t0, 2f; nop; 2:": 2,
}


def test_cycles_are_those_of_the_manual(tmp_path):
    loops = [
        f"li t3, {100 * (index + 1)}; bne a2, t3, 9f; li t3, 1000\n"
        f"1: {body}; addi t3, t3, -1; bnez t3, 1b\n9:"
        for index, body in enumerate(COSTS)
    ]
    with assembled(tmp_path, ".option norvc", ".balign 4", *loops) as target:
        lengths = [100 * (index + 1) for index in range(len(COSTS))]
        cycles = figures(target, [0, *lengths])
        assert [round((cycles[n] - cycles[0]) / 1000) - 2 for n in lengths] == list(COSTS.values())
        assert (
            sum(share.cycles for share in profile(target, Shape(100, 0)).functions) == cycles[100]
        )


def test_sizes_count_small_data_too(tmp_path):
    files = c_hash("*out = count += table[n & 3]", "int count; const char table[4] = {1, 2, 3};")
    with hash_target(tmp_path, "rv32imc", files) as target:
        sizes = {f.metric: f.value for f in measure_footprint(target, [0], InputLimits()).figures}
    assert (sizes["static_ram_bytes"], sizes["library_bytes"], sizes["stack_bytes"]) == (4, 0, 0)
    assert 20 < sizes["code_bytes"] < 60


@pytest.mark.parametrize(
    ("instruction", "lacking"),
    [("rori a0, a0, 7", ["rv32imc"]), ("packu a0, a0, a1", ["rv32imc", "rv32imc-zbkb"])],
)
def test_code_for_another_extension_is_skipped(tmp_path, instruction, lacking):
    for platform in lacking:
        with pytest.raises(UnsuitableError, match="for another processor"):
            assembled(tmp_path / platform, instruction, platform=platform)


def test_a_slip_in_its_own_assembly_is_a_failure(tmp_path):
    with pytest.raises(BuildError, match="unrecognized opcode"):
        assembled(tmp_path, "addi a0, a0, 1", "xro a0, a0, a1")


@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [
        (".option arch, +zbb; rori t0, t0, 7", FaultKind.UNKNOWN_INSTRUCTION, "lacks"),
        ("lw t0, 1(a0)", FaultKind.CRASH, "unaligned"),
        ("sw t0, 0(x0)", FaultKind.CRASH, "access fault"),
        ("1: addi sp, sp, -64; sw ra, 0(sp); j 1b", FaultKind.OUT_OF_MEMORY, "overflowed"),
    ],
)
def test_it_faults_where_hazard3_does(tmp_path, code, kind, words):
    with assembled(tmp_path, code) as target:
        (reply,) = target.run([hashing(b"")], 10)
    assert (reply.fault.kind, words in reply.fault.description) == (kind, True)
