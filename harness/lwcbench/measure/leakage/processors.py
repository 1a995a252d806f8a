"""The processors whose leakage can be simulated. Apart, so that planning need not load NumPy."""

from lwcbench.inputs.platforms import Platform

CORES = ("cortex-m0plus", "cortex-m3", "cortex-m4")  # as native/leakage/processor.c numbers them
ONLY_CORTEX_M = "the leakage of software is simulated for an emulated Cortex-M0+, M3 or M4 alone"


def emulated_core(platform: Platform) -> str:
    """One of `CORES`, or empty."""
    flags = platform.processor.flags if platform.processor and platform.backend == "qemu" else ()
    return next((core for core in CORES if f"-mcpu={core}" in flags), "")
