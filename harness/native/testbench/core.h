/* A core as the testbench sees it. binding.cpp provides this for each Verilated model, and
 * gates.cpp for a netlist. */
#ifndef CORE_H
#define CORE_H

#include <array>
#include <cstdint>

/* What a data port carries: the least significant byte first, and zeros beyond the port's width. */
using Word = std::array<uint8_t, 32>;

/* A port of a masked core has a word for each share, the first at the top. */
struct CoreShape {
    unsigned word_bytes, key_word_bytes;
    bool has_do_last;
    unsigned shares, key_shares, random_bits;
};

struct CoreInputs {
    bool reset;
    bool pdi_valid, sdi_valid, do_ready, fdi_valid, fdo_ready, rdi_valid;
    Word pdi_data, sdi_data, fdi_data;
    const uint8_t *rdi_data; /* laid out like a Word, however wide */
};

/* A port that the core does not have reads as zero. */
struct CoreOutputs {
    bool pdi_ready, sdi_ready, do_valid, do_last, fdi_ready, fdo_valid, rdi_ready;
    Word do_data, fdo_data;
    bool finished; /* it has called $finish */
};

extern const CoreShape core_shape;

/* A new core. Its registers hold zeros if `start` is 1, ones if 2, and else bits seeded by it. */
void core_power_up(uint32_t start);

/* One clock cycle. Returns the outputs as they stood, settled, just before the rising edge. */
CoreOutputs core_cycle(const CoreInputs &inputs);

/* From now on it keeps a waveform or counts changes, if it can. No power-up follows. */
void core_record();

/* Writes that out. An operation has just ended. */
void core_flush();

#endif
