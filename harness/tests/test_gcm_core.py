"""The AES-128-GCM cores, against their section of docs/cores.md."""

from core_support import assert_cycles, assert_passes, each_core, lint


def cycles(figure):
    message_blocks, ad_blocks = -(-figure.message_bytes // 16), -(-figure.ad_bytes // 16)
    common = 10 * (message_blocks + ad_blocks) + (message_blocks == 0)
    if figure.key == "new":
        return 45 + common
    if ad_blocks:
        return 22 + common
    return 32 + common if message_blocks else 24


def cycles_of_the_small_core(figure):
    m, a = -(-figure.message_bytes // 16), -(-figure.ad_bytes // 16)
    if figure.key == "new":
        return max(125 + 42 * m, 125 + 34 * (m + a), 102 + 34 * a + 42 * m) if m else 134 + 34 * a
    if m:
        return max(80 + 42 * m, 46 + 34 * (m + a), 23 + 34 * a + 42 * m)
    return 55 + 34 * a if a else 56


@each_core("aes128gcm")
def test_is_clean_passes_and_keeps_to_its_formula(core, tmp_path):
    assert lint(core, tmp_path) == ""
    assert_passes(core, tmp_path)
    is_small = core.implementation.name == "rtl-small"
    assert_cycles(core, tmp_path, cycles_of_the_small_core if is_small else cycles)
