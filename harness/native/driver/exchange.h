/* The steps from a request to its reply, which every way of calling shares. */
#ifndef LWC_EXCHANGE_H
#define LWC_EXCHANGE_H

#include <string.h>

#include "binding.h"
#include "buffers.h"
#include "heap.h"
#include "shares.h"

/* On the host there is room for a sanitizer's report. */
enum { MOST_PRINTED_BYTES = PORT_IS_HOST ? 4096 : 80 };

/* Worked out beforehand, so that little but the call itself stands between the markers. */
struct arguments {
    uint8_t *pointer[BUFFER_COUNT];
    unsigned long long data_bytes, ad_bytes, output_bytes;
};

static bool is_backward(const struct request *request) {
    return request->function == DECRYPT || request->function == VERIFY;
}

/* Whether the call itself says how long its output is. */
static bool sets_length(const struct request *request) {
    return request->function == ENCRYPT || request->function == DECRYPT;
}

static struct arguments arguments_for(const struct request *request, const struct buffer *buffers) {
    struct arguments arguments = {.data_bytes = request->data_bytes,
                                  .ad_bytes = request->ad_bytes,
                                  .output_bytes = request->output_bytes};
    for (enum buffer_id id = KEY; id < BUFFER_COUNT; id++) {
        bool is_empty = buffers[id].bytes == 0;
        /* A caller that knows the tag's length has no room for the message of a bare tag. */
        if (id == OUTPUT && request->function == DECRYPT)
            is_empty = request->data_bytes <= lwc_binding.sizes.expansion;
        bool is_null =
            is_empty && (request->options & NULL_IF_EMPTY) && !(request->never_null >> id & 1);
        arguments.pointer[id] = is_null ? NULL : buffers[id].start;
    }
    if (request->options & IN_PLACE)
        arguments.pointer[request->lower] = arguments.pointer[request->upper];
    return arguments;
}

struct stack_window {
    volatile port_word *top, *bottom;
    port_word junk;
};

/* The stack below the caller is filled and searched in line, because a call would write to it. */
__attribute__((always_inline)) static inline struct stack_window
fill_stack(const struct request *request) {
    volatile port_word *top = port_stack_pointer();
    volatile port_word *bottom = top - request->stack_window / sizeof *top;
    const port_word junk = (port_word)-1 / 0xff * request->junk;
    for (volatile port_word *word = top; word > bottom;)
        *--word = junk;
    return (struct stack_window){top, bottom, junk};
}

__attribute__((always_inline)) static inline void
measure_stack(const struct request *request, struct stack_window window, struct reply *reply) {
    if (request->options & MEASURE_STACK) {
        while (window.bottom < window.top && *window.bottom == window.junk)
            window.bottom++;
        reply->stack_bytes = (uint32_t)(window.top - window.bottom) * sizeof *window.top;
    }
}

static void measure_heap(size_t before, struct reply *reply) {
    reply->heap_peak_bytes = lwc_heap.peak_bytes - before;
    reply->heap_kept_bytes = lwc_heap.live_bytes > before ? lwc_heap.live_bytes - before : 0;
}

static void set_inputs_writable(const struct request *request, const struct buffer *buffers,
                                bool writable) {
    for (enum buffer_id id = KEY; id < BUFFER_COUNT; id++)
        if (buffers[id].is_const && (request->options & READ_ONLY))
            lwc_port_set_writable(id, writable);
}

static void mark_secrets(const struct request *request, const struct buffer *buffers) {
    if (request->options & MARK_BYTE)
        lwc_port_mark_secret(buffers[INPUT].start + request->parameter, 1);
    if (request->options & MARK_SECRETS) {
        lwc_port_mark_secret(buffers[KEY].start, buffers[KEY].bytes);
        if (!is_backward(request)) {
            lwc_port_mark_secret(buffers[NSEC].start, buffers[NSEC].bytes);
            lwc_port_mark_secret(buffers[INPUT].start, buffers[INPUT].bytes);
        }
    }
}

static void unmark_secrets(const struct buffer *buffers, struct reply *reply) {
    lwc_port_mark_public(reply, sizeof *reply);
    for (enum buffer_id id = KEY; id < BUFFER_COUNT; id++)
        lwc_port_mark_public(buffers[id].start, buffers[id].bytes + buffers[id].margin_after);
}

static void send_result(const struct request *request, const struct buffer *buffers,
                        struct reply *reply) {
    const struct buffer *output = &buffers[OUTPUT];
    unsigned long long length = lwc_output_bytes(request);
    if (sets_length(request))
        memcpy(&length, buffers[LENGTH].start, sizeof length);
    reply->length_low = (uint32_t)length;
    reply->length_high = (uint32_t)(length >> 32);
    reply->damage |= lwc_find_damage(buffers, request->junk) | (lwc_heap.overrun ? HEAP_DAMAGE : 0);
    reply->output_bytes = lwc_touched_bytes(output, request->junk);
    if (length > reply->output_bytes && length <= output->bytes)
        reply->output_bytes = (uint32_t)length;
    reply->nsec_bytes = request->function == DECRYPT ? lwc_binding.sizes.nsec : 0;

    lwc_port_write(reply, sizeof *reply);
    lwc_port_write(output->start, reply->output_bytes);
    lwc_port_write(buffers[NSEC].start, reply->nsec_bytes);
}

static void send(const struct request *request, const struct buffer *buffers, struct reply *reply) {
    uint8_t printed[MOST_PRINTED_BYTES];
    reply->printed_bytes = lwc_port_take_printed(printed, sizeof printed);
    send_result(request, buffers, reply);
    lwc_port_write(printed, reply->printed_bytes);
    lwc_port_flush();
}

static void greet(uint32_t lanes) {
    lwc_port_write("LWC1", 4);
    lwc_port_write(&lwc_binding.sizes, sizeof lwc_binding.sizes);
    lwc_port_write(&lanes, sizeof lanes);
    const uint8_t none[lwc_shared_count] = {0};
    lwc_port_write(&lwc_shared_binding ? lwc_shared_binding.shares : none, sizeof none);
    lwc_port_flush();
}

#endif
