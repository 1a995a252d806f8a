"""Every check, in the order in which they are made. A new one is a module and a row here.

A later check may repeat the answers that an earlier one has established.
"""

from lwcbench.checks.answers import (
    checksums,
    evidence,
    huge_inputs,
    kat,
    long_inputs,
    output_lengths,
    random_inputs,
    ranked_lengths,
    rare_lengths,
    rare_values,
    sizes,
    vector_files,
)
from lwcbench.checks.batches import check as batches
from lwcbench.checks.conduct import (
    constant_time,
    core_protocol,
    endurance,
    heap,
    interrupts,
    latches,
    orders,
    random_input,
    resources,
    sanitizers,
    shared_state,
    stack_growth,
)
from lwcbench.checks.forgeries import inputs, lengths, short_ciphertexts, tags
from lwcbench.checks.layouts import (
    fences,
    in_place,
    junk,
    masks,
    null_buffers,
    odd_addresses,
    tight_outputs,
)
from lwcbench.checks.steps import check as steps

CHECKS = (
    sizes.CHECK,
    vector_files.CHECK,
    kat.CHECK,
    output_lengths.CHECK,
    random_inputs.CHECK,
    ranked_lengths.CHECK,
    long_inputs.CHECK,
    rare_lengths.CHECK,
    rare_values.CHECK,
    checksums.CHECK,
    evidence.CHECK,
    tags.CHECK,
    inputs.CHECK,
    lengths.CHECK,
    short_ciphertexts.CHECK,
    orders.CHECK,
    core_protocol.CHECK,
    random_input.CHECK,
    masks.CHECK,
    junk.CHECK,
    odd_addresses.CHECK,
    fences.CHECK,
    tight_outputs.CHECK,
    in_place.CHECK,
    null_buffers.CHECK,
    stack_growth.CHECK,
    interrupts.CHECK,
    shared_state.CHECK,
    resources.CHECK,
    heap.CHECK,
    endurance.CHECK,
    constant_time.CHECK,
    batches.CHECK,
    steps.CHECK,
    sanitizers.CHECK,
    huge_inputs.CHECK,
    latches.CHECK,
)
