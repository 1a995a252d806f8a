#include "buffers.h"

#include <string.h>

#include "binding.h"

enum { MARGIN_BYTES = PORT_MARGIN_BYTES, PAGE_BYTES = 4096 };

/* By words, because on an emulator the driver would otherwise cost more than a short call. */
typedef port_word __attribute__((may_alias)) word;

static word spread(uint8_t byte) {
    return (word)-1 / 0xff * byte;
}

static void fill(uint8_t *bytes, size_t count, uint8_t junk) {
    if (PORT_IS_HOST) {
        memset(bytes, junk, count);
        return;
    }
    uint8_t *const end = bytes + count;
    for (; bytes < end && (uintptr_t)bytes % sizeof(word); bytes++)
        *bytes = junk;
    for (const word junks = spread(junk); bytes + sizeof(word) <= end; bytes += sizeof(word))
        *(word *)bytes = junks;
    for (; bytes < end; bytes++)
        *bytes = junk;
}

static bool all_junk(const uint8_t *bytes, size_t count, uint8_t junk) {
    const uint8_t *const end = bytes + count;
    word difference = 0;
    for (; bytes < end && (uintptr_t)bytes % sizeof(word); bytes++)
        difference |= *bytes ^ junk;
    for (const word junks = spread(junk); bytes + sizeof(word) <= end; bytes += sizeof(word))
        difference |= *(const word *)bytes ^ junks;
    for (; bytes < end; bytes++)
        difference |= *bytes ^ junk;
    return difference == 0;
}

size_t lwc_output_bytes(const struct request *request) {
    switch (request->function) {
    case ENCRYPT:
        return request->data_bytes + lwc_binding.sizes.expansion;
    case DECRYPT:
        return request->data_bytes - (request->tight_output ? lwc_binding.sizes.expansion : 0);
    case HASH:
    case AUTH:
        return lwc_binding.sizes.digest;
    default:
        return request->output_bytes;
    }
}

static struct buffer place(const struct request *request, enum buffer_id id, size_t bytes) {
    bool moves = request->swapped && (id == INPUT || id == OUTPUT);
    uint8_t *slot = lwc_port_slot(moves ? INPUT + OUTPUT - id : id);
    size_t shift = id == LENGTH ? 0 : request->shifts[id];
    /* The lead keeps an ordinary call that strays a little before a buffer clear of the fence. */
    struct buffer buffer = {
        slot + PORT_LEAD_BYTES + shift, bytes, MARGIN_BYTES, MARGIN_BYTES, false, 0};
    if (PORT_HAS_FENCES && (request->options & FENCE_BEFORE)) {
        buffer.start = slot;
        buffer.margin_before = 0;
    } else if (PORT_HAS_FENCES && (request->options & FENCE_AFTER)) {
        buffer.start = slot + PORT_SLOT_BYTES - bytes;
        buffer.margin_after = 0;
    } else if (PORT_HAS_FENCES) {
        /* Near the far fence, which then stops a runaway loop before it has cost much. */
        buffer.start += (PORT_SLOT_BYTES - bytes) / PAGE_BYTES * PAGE_BYTES - 2 * PAGE_BYTES;
    }
    fill(buffer.start - buffer.margin_before, buffer.margin_before, request->junk);
    fill(buffer.start + bytes, buffer.margin_after, request->junk);
    return buffer;
}

void lwc_lay_out(const struct request *request, struct buffer buffers[BUFFER_COUNT]) {
    const struct lwc_sizes *sizes = &lwc_binding.sizes;
    size_t bytes[BUFFER_COUNT] = {
        [KEY] = sizes->key,
        [NONCE] = sizes->nonce,
        [NSEC] = request->way == STEPS ? sizes->state : sizes->nsec,
        [AD] = request->ad_bytes,
        [INPUT] = request->data_bytes,
        [OUTPUT] = lwc_output_bytes(request),
        [LENGTH] = sizeof(unsigned long long),
    };
    const bool writes_nsec = request->function == DECRYPT || request->way == STEPS;
    const bool is_in_place = request->options & IN_PLACE;
    if (is_in_place && bytes[request->upper] < bytes[request->lower])
        bytes[request->upper] = bytes[request->lower];
    for (enum buffer_id id = KEY; id < BUFFER_COUNT; id++) {
        struct buffer *buffer = &buffers[id];
        *buffer = place(request, id, bytes[id]);
        buffer->is_const = id <= INPUT && !(id == NSEC && writes_nsec);
        if (buffer->is_const) {
            lwc_port_read(buffer->start, buffer->bytes);
            buffer->fingerprint = lwc_fingerprint(buffer->start, buffer->bytes);
        } else {
            fill(buffer->start, buffer->bytes, request->junk);
        }
    }
    if (is_in_place)
        memcpy(buffers[request->upper].start, buffers[request->lower].start, bytes[request->lower]);
}

uint32_t lwc_find_damage(const struct buffer buffers[BUFFER_COUNT], uint8_t junk) {
    uint32_t damage = 0;
    for (enum buffer_id id = KEY; id < BUFFER_COUNT; id++) {
        const struct buffer *buffer = &buffers[id];
        uint32_t sides = 0;
        if (!all_junk(buffer->start - buffer->margin_before, buffer->margin_before, junk))
            sides |= 1u << BEFORE;
        if (buffer->is_const &&
            lwc_fingerprint(buffer->start, buffer->bytes) != buffer->fingerprint)
            sides |= 1u << INSIDE;
        if (!all_junk(buffer->start + buffer->bytes, buffer->margin_after, junk))
            sides |= 1u << AFTER;
        damage |= sides << SIDE_COUNT * id;
    }
    return damage;
}

size_t lwc_touched_bytes(const struct buffer *buffer, uint8_t junk) {
    size_t count = buffer->bytes;
    while (count >= MARGIN_BYTES &&
           all_junk(buffer->start + count - MARGIN_BYTES, MARGIN_BYTES, junk))
        count -= MARGIN_BYTES;
    while (count && buffer->start[count - 1] == junk)
        count--;
    return count;
}

/* A copy to compare with would double the memory that a case needs. */
uint32_t lwc_fingerprint(const uint8_t *bytes, size_t count) {
#if SIZE_MAX > UINT16_MAX
    /* FNV-1a, by words where they are aligned. The shift carries high bits down again. */
    word hash = 2166136261u;
    const uint8_t *const end = bytes + count;
    for (; bytes < end && (uintptr_t)bytes % sizeof(word); bytes++)
        hash = (hash ^ *bytes) * 16777619u;
    for (; bytes + sizeof(word) <= end; bytes += sizeof(word)) {
        hash = (hash ^ *(const word *)bytes) * 16777619u;
        hash ^= hash >> 4 * sizeof(word);
    }
    for (; bytes < end; bytes++)
        hash = (hash ^ *bytes) * 16777619u;
    return (uint32_t)hash;
#else
    /* Fletcher's sums: a small processor would spend longer multiplying than enciphering. */
    uint16_t sum = 0, sum_of_sums = 0;
    for (size_t i = 0; i < count; i++)
        sum_of_sums += sum += bytes[i];
    return (uint32_t)sum_of_sums << 16 | sum;
#endif
}
