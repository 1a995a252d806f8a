/* A way to call, for driver.c on the host: many messages at once, through the batch functions.
 *
 * A request for the call itself, with no data, is followed by an ordinary request for each item.
 * The replies come in the same order. Every item has a set of slots to itself, and so its own
 * fences; set 0 holds the array. */
#include "../batch/batch_binding.h"

enum { MOST_ITEMS = PORT_SLOT_SETS - 1 };

struct lane {
    struct request request;
    struct buffer buffers[BUFFER_COUNT];
    bool is_open; /* its slots are mapped on first use, since most runs need few */
};

static struct lane lanes[MOST_ITEMS];

static size_t item_bytes(const struct request *batch) {
    return batch->function == HASH ? sizeof(crypto_hash_item) : sizeof(crypto_aead_item);
}

/* The array always lies at a fence, so that an item beyond `count` cannot even be read. */
static uint8_t *place_array(const struct request *batch) {
    const size_t spare = PORT_SLOT_BYTES - batch->count * item_bytes(batch);
    return lwc_port_slot(INPUT) + (batch->options & FENCE_BEFORE ? 0 : spare);
}

/* What the call is to set holds junk. */
static void write_item(void *place, const struct lane *lane) {
    const struct arguments arguments = arguments_for(&lane->request, lane->buffers);
    uint8_t *const *p = arguments.pointer;
    if (lane->request.function == HASH) {
        *(crypto_hash_item *)place = (crypto_hash_item){p[OUTPUT], p[INPUT], arguments.data_bytes};
        return;
    }
    crypto_aead_item *item = memset(place, lane->request.junk, sizeof *item);
    item->out = p[OUTPUT];
    item->in = p[INPUT];
    item->inlen = arguments.data_bytes;
    item->ad = p[AD];
    item->adlen = arguments.ad_bytes;
    item->nsec = p[NSEC];
    item->npub = p[NONCE];
    item->k = p[KEY];
    item->result = 0x5A00 | lane->request.junk;
}

static bool has_same_arguments(const void *place, const struct lane *lane) {
    if (lane->request.function == HASH) {
        crypto_hash_item original;
        write_item(&original, lane);
        return memcmp(&original, place, sizeof original) == 0;
    }
    crypto_aead_item original;
    write_item(&original, lane);
    original.outlen = ((const crypto_aead_item *)place)->outlen;
    original.result = ((const crypto_aead_item *)place)->result;
    return memcmp(&original, place, offsetof(crypto_aead_item, result)) == 0;
}

/* observers/memcheck.py knows this function by its name. */
__attribute__((noinline)) static void call_guarded_batch(const struct request *batch, void *items,
                                                         struct reply *reply) {
    const struct stack_window window = fill_stack(batch);
    if (batch->function == ENCRYPT)
        reply->code = GUARDED(lwc_batch_binding.encrypt)(items, batch->count);
    else if (batch->function == DECRYPT)
        reply->code = GUARDED(lwc_batch_binding.decrypt)(items, batch->count);
    else
        reply->code = GUARDED(lwc_batch_binding.hash)(items, batch->count);
    measure_stack(batch, window, reply);
}

static void call_batch(const struct request *batch, void *items, struct reply *reply) {
    port_word modes[PORT_MODES];
    arm_guard(batch,
              batch->function == ENCRYPT   ? (lwc_any_function)lwc_batch_binding.encrypt
              : batch->function == DECRYPT ? (lwc_any_function)lwc_batch_binding.decrypt
                                           : (lwc_any_function)lwc_batch_binding.hash,
              modes);
    lwc_port_before_call(batch, reply);
    call_guarded_batch(batch, items, reply);
    reply->breaches = find_breaches(modes);
    lwc_port_after_call(batch, reply);
}

static void prepare_items(const struct request *batch, uint8_t *items) {
    for (uint32_t i = 0; i < batch->count; i++) {
        struct lane *lane = &lanes[i];
        lwc_port_slot_set = 1 + i;
        for (enum buffer_id id = KEY; id < BUFFER_COUNT && !lane->is_open; id++)
            lwc_port_set_writable(id, true);
        lane->is_open = true;
        lwc_port_read(&lane->request, sizeof lane->request);
        lwc_lay_out(&lane->request, lane->buffers);
        set_inputs_writable(&lane->request, lane->buffers, false);
        mark_secrets(&lane->request, lane->buffers);
        write_item(items + i * item_bytes(batch), lane);
    }
}

/* A change to an item's arguments counts as one to the call's own const input. */
static void send_call(const struct request *batch, uint8_t *items, struct reply *reply) {
    uint8_t printed[MOST_PRINTED_BYTES];
    lwc_port_mark_public(reply, sizeof *reply);
    lwc_port_mark_public(items, batch->count * item_bytes(batch));
    for (uint32_t i = 0; i < batch->count; i++)
        if (!has_same_arguments(items + i * item_bytes(batch), &lanes[i]))
            reply->damage |= 1u << (SIDE_COUNT * INPUT + INSIDE);
    reply->printed_bytes = lwc_port_take_printed(printed, sizeof printed);
    lwc_port_write(reply, sizeof *reply);
    lwc_port_write(printed, reply->printed_bytes);
}

static void send_items(const struct request *batch, const uint8_t *items, uint32_t index) {
    for (uint32_t i = 0; i < batch->count; i++) {
        const struct lane *lane = &lanes[i];
        struct reply reply = {.magic = {'D', 'O', 'N', 'E'}, .index = index};
        if (batch->function != HASH) {
            const crypto_aead_item *item = (const crypto_aead_item *)items + i;
            reply.code = item->result;
            memcpy(lane->buffers[LENGTH].start, &item->outlen, sizeof item->outlen);
        }
        lwc_port_slot_set = 1 + i;
        unmark_secrets(lane->buffers, &reply);
        set_inputs_writable(&lane->request, lane->buffers, true);
        send_result(&lane->request, lane->buffers, &reply);
    }
    lwc_port_flush();
}

static void serve_batch(const struct request *batch, struct reply *reply) {
    uint8_t *items = place_array(batch);
    prepare_items(batch, items);

    const size_t heap_before = lwc_heap.peak_bytes = lwc_heap.live_bytes;
    lwc_heap.junk = batch->junk;
    lwc_heap.overrun = false;
    call_batch(batch, items, reply);
    measure_heap(heap_before, reply);
    if (batch->inquiry == SECRET_USES)
        lwc_port_report_secret_uses();

    send_call(batch, items, reply);
    send_items(batch, items, reply->index);
    lwc_port_slot_set = 0;
}
