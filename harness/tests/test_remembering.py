"""No figure is flattered by code that remembers its last calls."""

import pytest

from in_process import lwcbench_here
from planting import DUPLEX_BEGINS, plant

SET_UP = "for (volatile int i = 5000; i; i--) {}"
# Spares the set-up for any of the last four keys, or else for the last nonce.
REMEMBERING = f"""
    static uint8_t keys[4][16], nonce[16], turn;
    int is_known = !memcmp(nonce, npub, 16);
    for (int i = 0; i < 4; i++) is_known |= !memcmp(keys[i], k, 16);
    memcpy(nonce, npub, 16);
    if (!is_known) {{ memcpy(keys[turn++ % 4], k, 16); {SET_UP} }}
"""


@pytest.mark.parametrize("platform", ["x86-64", "cortex-m4"])
def test_every_measured_call_pays_for_its_key(platform, tmp_path):
    folder = plant(tmp_path, {DUPLEX_BEGINS: REMEMBERING + DUPLEX_BEGINS})
    options = ("-p", platform, "--build", "gcc-O2", "--lengths", "0,16", "--depth", "quick")
    result = lwcbench_here("bench", folder, *options, workspace=tmp_path)
    cycles = [each for each in result.records("measurement") if each["metric"] == "cycles"]
    assert {each["function"] for each in cycles} == {"encrypt", "decrypt", "reject"}
    # The set-up takes a cycle a turn at the very least; the rest is a third of that on the host.
    assert min(each["value"] for each in cycles) > (5000 if platform == "x86-64" else 30000)
