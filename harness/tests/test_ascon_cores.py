"""The Ascon cores, against their section of docs/cores.md."""

import pytest

from core_support import assert_cycles, assert_passes, each_core, lint

# By the bytes of a block and the rounds a clock: cycles for no block, and for each.
AEAD_CYCLES = {(8, 1): (44, 6), (8, 2): (32, 3), (16, 1): (45, 8), (16, 2): (34, 5)}
# test_shipped.py checks the first. The others differ from a checked build only in IV and byte
# order, which their own r1 holds, and are left to the nightly run.
CHECKED_ELSEWHERE = {("ascon128v12", 1), ("asconaead128", 2), ("asconhashv12", 2)}


def cycles(figure, variant, rounds):
    if figure.function == "hash":
        return 14 + 12 // rounds * (figure.message_bytes // 8 + 4)
    rate = 8 if variant == "ascon128v12" else 16
    fixed, per_block = AEAD_CYCLES[rate, rounds]
    ad_blocks = figure.ad_bytes // rate + 1 if figure.ad_bytes else 0
    if (rate, rounds) == (16, 2) and ad_blocks:
        fixed -= 1
    return (
        fixed + per_block * (figure.message_bytes // rate + ad_blocks) + 7 * (figure.key == "new")
    )


@each_core("ascon128", "asconaead128/rtl/", "asconhash")
def test_is_clean_passes_and_keeps_to_its_formula(core, tmp_path):
    variant, rounds = core.implementation.primitive, core.design.parameters.get("ROUNDS", 1)
    assert lint(core, tmp_path) == ""
    if (variant, rounds) not in CHECKED_ELSEWHERE:
        assert_passes(core, tmp_path)
    assert_cycles(core, tmp_path, lambda figure: cycles(figure, variant, rounds))


@each_core("ascon128v12/rtl-basic")
@pytest.mark.parametrize(("name", "value"), [("VARIANT", '"ascon80pqv12"'), ("ROUNDS", "4")])
def test_a_parameter_out_of_range_is_named(core, tmp_path, name, value):
    assert f"Cannot find file containing module: '{name}_" in lint(core, tmp_path, **{name: value})
