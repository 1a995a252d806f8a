"""What a call must leave as it was, and what an interrupt may overwrite, on every processor."""

import pytest

from in_process import lwcbench_here
from lwcbench.base.vocabulary import InputLimits
from lwcbench.checks.answers import random_inputs, ranked_lengths
from lwcbench.checks.conduct import interrupts
from lwcbench.measure.emulated import measure_cycles
from planting import ENCRYPT_ENDS, checks, examined, plant, verdict_on
from small_support import assembly_hash, hash_folder, hash_target, hashing

THUMB = (".syntax unified", ".thumb", ".type crypto_hash, %function")
# How each processor reads the first byte of the input, tests it, and returns 0.
DIALECTS = {
    "x86-64": (["movzbl (%rsi), %ecx"], "cmp ${}, %ecx\njne 1f", ["xor %eax, %eax", "ret"]),
    "cortex-m4": (["ldrb r2, [r1]"], "cmp r2, #{}\nbne 1f", ["movs r0, #0", "bx lr"]),
    "rv32imc": (["lbu t0, 0(a1)"], "li t1, {}\nbne t0, t1, 1f", ["li a0, 0", "ret"]),
    "atmega328p": (
        ["movw r30, r22", "ld r18, Z"],
        "cpi r18, {}\nbrne 1f",
        ["clr r24", "clr r25", "ret"],
    ),
    "msp430": (["mov.b @r13, r15"], "cmp #{}, r15\njne 1f", ["clr r12", "ret"]),
}
DIALECTS["cortex-m0plus"] = DIALECTS["cortex-m4"]
ARM = {f"r{n}": f"mov r{n}, r2" for n in range(4, 12)}
ARM |= {"sp": "sub sp, #8", "PRIMASK": "cpsid i", None: "mov ip, r2\nmovs r3, #0"}
# By what must be named; None for what a function may change.
BREACHES = {
    "x86-64": {
        **{name: f"not %{name}" for name in ("rbx", "rbp", "r12", "r13", "r14", "r15")},
        "rsp": "xor %eax, %eax\nret $16",
        "direction": "std",
        "MXCSR": "push $0x7F80\nldmxcsr (%rsp)\npop %rax",
        "control word": "push $0x27F\nfldcw (%rsp)\npop %rax",
        "MMX": "pxor %mm0, %mm0",
        "x87 stack": "fld1",
        None: "pxor %mm0, %mm0\nemms\nxorps %xmm7, %xmm7\ndivss %xmm7, %xmm7\nnot %r11",
    },
    "cortex-m0plus": ARM,
    "cortex-m4": ARM
    | {
        "s16": "vmov s16, r2",
        "s31": "vmov s31, r2",
        "BASEPRI": "movs r3, #0x40\nmsr basepri, r3",
        "FAULTMASK": "cpsid f",
        "FPSCR": "mov r3, #1 << 22\nvmsr fpscr, r3",
        None: "vmov s15, r2\nmov r3, #1 << 31\nvmsr fpscr, r3\ncpsid i\ncpsie i",
    },
    "rv32imc": {
        **{name: f"not {name}, {name}" for name in ("s0", "s2", "s9", "s11", "gp", "tp")},
        "sp": "addi sp, sp, -16",
        "MIE": ".option arch, +zicsr\ncsrci mstatus, 8",
        None: "not t6, t6\nnot a7, a7",
    },
    "atmega328p": {
        **{f"r{n}": f"inc r{n}" for n in (1, 2, 7, 8, 13, 14, 17, 28, 29)},
        "r9": "clr r9",
        "interrupt flag": "cli",
        None: "inc r0\ninc r18\ninc r27\nset\nmul r18, r18\nclr r1",
    },
    "msp430": {
        **{f"r{n}": f"clr r{n}" for n in range(4, 11)},
        "GIE": "dint",
        None: "inv r11\ninv r14\nsetc",
    },
}
# A value on its way to the digest waits below the stack; and then, harmlessly, on it.
PARKING = {
    "x86-64": [
        f"mov %edx, -{depth}(%rsp)\nnop\nmov -{depth}(%rsp), %eax\nmov %eax, (%rdi)"
        for depth in (132, 128)
    ],
    "cortex-m4": [
        "push {r2}\nadd sp, #4\nsub sp, #4\npop {r3}\nstr r3, [r0]",
        "push {r2}\npop {r3}\nstr r3, [r0]",
    ],
    "rv32imc": [
        f"addi sp, sp, -{room}\nsw a2, {room - 4}(sp)\nnop\nlw t0, {room - 4}(sp)\nsw t0, 0(a0)\n"
        f"addi sp, sp, {room}"
        for room in (0, 16)
    ],
    "atmega328p": [
        f"push r14\n{between}pop r18\nmovw r30, r24\n" + "st Z+, r18\n" * 4
        for between in ("pop r0\nin r26, 0x3D\ndec r26\nout 0x3D, r26\n", "")
    ],
    "msp430": [
        f"{moves}\nmov r15, 0(r12)\nmov r15, 2(r12)"
        for moves in ("mov #7, -2(sp)\nmov -2(sp), r15", "push #7\npop r15")
    ],
}
PARKING["cortex-m0plus"] = PARKING["cortex-m4"]


def source(platform, *lines):
    files = assembly_hash(*lines, *DIALECTS[platform][2])
    lead = THUMB if platform.startswith("cortex") else ()
    return {"hash.S": "\n".join([*lead, files["hash.S"]])}


@pytest.mark.parametrize("platform", BREACHES)
def test_each_breach_is_named_and_spoils_no_later_call(platform, tmp_path):
    read, test, _ = DIALECTS[platform]
    breaches = BREACHES[platform]
    lines = [f"{test.format(n)}\n{code}\n1:" for n, code in enumerate(breaches.values())]
    with hash_target(tmp_path, platform, source(platform, *read, *lines)) as target:
        calls = [hashing(bytes([n])) for turn in range(len(breaches)) for n in (turn, 99)]
        replies = target.run(calls, 10)
    assert [reply.fault for reply in replies] == [None] * len(calls)
    assert not any(reply.breaches for reply in replies[1::2])
    for name, reply in zip(breaches, replies[::2], strict=True):
        named = [
            each for bit, each in enumerate(target.owned_by_caller) if reply.breaches >> bit & 1
        ]
        assert [name in each for each in named] == ([True] if name else []), (name, named)


@pytest.mark.parametrize("platform", PARKING)
def test_data_below_the_stack_is_found_with_its_line(platform, tmp_path):
    below, within = (
        examined(
            hash_target(tmp_path / str(n), platform, source(platform, code)),
            *(random_inputs, ranked_lengths, interrupts),
        )
        for n, code in enumerate(PARKING[platform])
    )
    (finding,) = below.findings
    assert finding.check == "calling-convention"
    assert "below its stack pointer, in crypto_hash (hash.S:" in finding.message
    assert within.findings == []


def test_data_below_the_stack_is_found_on_a_path_for_long_inputs(tmp_path):
    parks = (
        'unsigned v = c[0]; if (mlen > 30000) __asm__ volatile("mov %0, -999(%%rsp); xor %0, %0;'
        ' mov -999(%%rsp), %0" : "+r"(v)); c[0] = v;'
    )
    verdict = verdict_on(plant(tmp_path, {ENCRYPT_ENDS: parks}), tmp_path, only=[interrupts])
    assert (verdict.status, checks(verdict)) == ("unsafe", ["calling-convention"])


@pytest.mark.parametrize(("platform", "name"), [("x86-64", "rbx"), ("cortex-m4", "r4")])
def test_broken_code_gets_that_finding_alone_and_is_still_measured(platform, name, tmp_path):
    store = "movl $0, (%rdi)" if platform == "x86-64" else "movs r3, #0\nstr r3, [r0]"
    spoil = [code for each, code in BREACHES[platform].items() if each and each[0] == "r"][:6]
    folder = hash_folder(tmp_path, source(platform, store, *spoil))
    options = ("-p", platform, "--build", "gcc-O2", "--lengths", "16")
    result = lwcbench_here("bench", folder, *options, workspace=tmp_path)
    findings = {each["check"]: each["message"] for each in result.verdict["findings"]}
    assert findings.keys() == {"no-reference", "calling-convention"}
    assert f"what its caller owns: {name}, " in findings["calling-convention"]
    assert any(each["metric"] == "cycles" for each in result.records("measurement"))
    assert any("saving and restoring" in note for note in result.verdict["notes"])


def test_the_guard_is_no_part_of_right_codes_figures(tmp_path):
    with hash_target(tmp_path, "cortex-m4", source("cortex-m4")) as target:
        direct, guarded = (
            measure_cycles(target, [0], InputLimits(), is_guarded=flag).figures[1].value
            for flag in (False, True)
        )
    assert direct < 12 < 40 < guarded
