/* Lays out the buffers of one call, and finds out afterwards which bytes it should not have
 * changed. */
#ifndef LWC_BUFFERS_H
#define LWC_BUFFERS_H

#include "port.h"

struct buffer {
    uint8_t *start;
    size_t bytes;
    size_t margin_before, margin_after; /* filled with junk */
    bool is_const;
    uint32_t fingerprint; /* of a const buffer before the call */
};

/* The room that its output is given. */
size_t lwc_output_bytes(const struct request *request);

/* Reads the request's inputs into place, and fills everything else with junk. */
void lwc_lay_out(const struct request *request, struct buffer buffers[BUFFER_COUNT]);

uint32_t lwc_find_damage(const struct buffer buffers[BUFFER_COUNT], uint8_t junk);

/* The length of the buffer without the junk at its end. */
size_t lwc_touched_bytes(const struct buffer *buffer, uint8_t junk);

uint32_t lwc_fingerprint(const uint8_t *bytes, size_t count);

#endif
