/* One fixed-against-random experiment on an AEAD; lwcbench/measure/leakage/tracer.py is the other
 * end. It is a program of its own, built on the user's machine, because of Unicorn's licence.
 *
 * It reads the file "plan". It writes "addresses", "points" and "t", and prints "done" with the
 * ciphertext of the fixed inputs; or else it prints why not. Its memory does not grow with the
 * traces. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "processor.h"
#include "random.h"

enum part { KEY, NONCE, AD, MESSAGE, CIPHERTEXT, NSEC, OPENED, PARTS };
enum calls { ENCRYPTS = 1, DECRYPTS = 2, REFUSES = 4 };
enum { PLAIN_ROOM = 1024, SHARED_ROOM = 16 << 10, TRACES_IN_A_BLOCK = 60 };

static struct {
    uint32_t generate[2], run[2], combine[2]; /* unmasked code has only `run` */
    uint32_t buffers, bytes[PARTS];
    uint32_t calls, varied_parts, has_masks, seed, traces, shared_bytes;
    uint8_t fixed[PARTS][PLAIN_ROOM];
} plan;

/* Sums over few traces are short, and so quick to add to. */
static struct group {
    uint16_t *block_sums, *block_squares;
    uint64_t *sums, *squares, count;
} groups[2];

static uint64_t random_state;

static void fill_randomly(uint8_t *bytes, size_t count) {
    for (size_t at = 0; at < count; at += 8) {
        const uint64_t word = next_random(&random_state);
        memcpy(bytes + at, &word, count - at < 8 ? count - at : 8);
    }
}

static void fill_with_zeros(uint8_t *bytes, size_t count) {
    memset(bytes, 0, count);
}

static uint32_t plain(enum part part) {
    return plan.buffers + part * PLAIN_ROOM;
}

static uint32_t shared(enum part part) {
    return plain(PARTS + 1) + part * SHARED_ROOM;
}

#define CALL(function, is_traced, ...)                                                             \
    processor_call(function, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / 4,     \
                   is_traced)

/* A length takes two words, and starts at an even one. */
static uint32_t call(bool decrypts, bool is_traced) {
    const enum part in = decrypts ? CIPHERTEXT : MESSAGE, out = decrypts ? OPENED : CIPHERTEXT;
    const uint32_t length = plain(PARTS), bytes = plan.bytes[in], ad_bytes = plan.bytes[AD];
    if (!plan.generate[0] && decrypts)
        return CALL(plan.run[1], is_traced, plain(out), length, plain(NSEC), plain(in), bytes, 0,
                    plain(AD), 0, ad_bytes, 0, plain(NONCE), plain(KEY));
    if (!plan.generate[0])
        return CALL(plan.run[0], is_traced, plain(out), length, plain(in), 0, bytes, 0, plain(AD),
                    0, ad_bytes, 0, plain(NSEC), plain(NONCE), plain(KEY));
    for (enum part part = KEY; part < PARTS; part++)
        memset(processor_memory(shared(part)), 0, plan.shared_bytes);
    CALL(plan.generate[decrypts], false, plain(in), shared(in), bytes, 0, plain(AD), shared(AD),
         ad_bytes, 0, plain(NONCE), shared(NONCE), plain(KEY), shared(KEY));
    const uint32_t code = CALL(plan.run[decrypts], is_traced, shared(out), length, shared(in), 0,
                               bytes, 0, shared(AD), 0, ad_bytes, 0, shared(NONCE), shared(KEY));
    if (!decrypts)
        CALL(plan.combine[0], false, shared(out), plain(out), plan.bytes[out], 0);
    return code;
}

static void make_calls(bool is_random, bool is_traced) {
    for (enum part part = KEY; part < PARTS; part++) {
        uint8_t *bytes = memcpy(processor_memory(plain(part)), plan.fixed[part], plan.bytes[part]);
        if (is_random && plan.varied_parts >> part & 1)
            fill_randomly(bytes, plan.bytes[part]);
    }
    if ((plan.calls & ENCRYPTS && call(false, is_traced)) ||
        (plan.calls & DECRYPTS && call(true, is_traced)) ||
        (plan.calls & REFUSES && !call(true, is_traced)))
        give_up("answer", 0);
}

static void end_block(struct group *group) {
    for (size_t i = 0; i < trace.point_count; i++) {
        group->sums[i] += group->block_sums[i];
        group->squares[i] += group->block_squares[i];
        group->block_sums[i] = group->block_squares[i] = 0;
    }
}

static void add_trace(struct group *group) {
    const size_t count = trace.point_count;
    if (!group->count &&
        (!(group->block_sums = calloc(count, 2)) || !(group->block_squares = calloc(count, 2)) ||
         !(group->sums = calloc(count, 8)) || !(group->squares = calloc(count, 8))))
        abort();
    const uint8_t *restrict samples = trace.samples;
    uint16_t *restrict sums = group->block_sums, *restrict squares = group->block_squares;
    for (size_t i = 0; i < count; i++) {
        sums[i] += samples[i];
        squares[i] += samples[i] * samples[i];
    }
    if (++group->count % TRACES_IN_A_BLOCK == 0)
        end_block(group);
}

/* Welch's t, or NaN for one constant. The samples have no noise, so a point that only the fixed
 * inputs make constant has leaked, even where the means happen to agree. */
static float t_at(size_t point) {
    double mean[2], variance[2];
    for (int i = 0; i < 2; i++) {
        const double count = (double)groups[i].count;
        mean[i] = (double)groups[i].sums[point] / count;
        variance[i] =
            ((double)groups[i].squares[point] / count - mean[i] * mean[i]) * count / (count - 1);
    }
    const double count = (double)groups[1].count;
    const double error = sqrt(variance[0] / (double)groups[0].count + variance[1] / count);
    if (error == 0)
        return mean[0] == mean[1] ? NAN : (float)count;
    const double t = fabs(mean[0] - mean[1]) / error;
    return (float)(variance[0] == 0 ? fmax(t, sqrt(count * fmin(variance[1], 1)) / 2) : t);
}

static void save(const char *name, const void *items, size_t size, size_t count) {
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(items, size, count, file) != count || fclose(file))
        abort();
}

int main(void) {
    FILE *file = fopen("plan", "rb"), *progress = fopen("progress", "w");
    if (!file || !progress || fread(&plan, sizeof plan, 1, file) != 1)
        abort();
    processor_load(file);
    random_state = (uint64_t)plan.seed << 32;
    processor_draw = plan.has_masks ? fill_randomly : fill_with_zeros;

    make_calls(false, false); /* for whatever is set up on first use */
    for (uint32_t done = 0; done < plan.traces; done++) {
        const bool is_random = next_random(&random_state) & 1;
        processor_begin_trace();
        make_calls(is_random, true);
        processor_end_trace();
        add_trace(&groups[is_random]);
        /* The harness takes the file's growth as the sign of progress. */
        if (done % 256 == 0 && (fputc('.', progress) < 0 || fflush(progress)))
            abort();
    }
    end_block(&groups[0]);
    end_block(&groups[1]);

    float *t = calloc(trace.point_count, sizeof *t);
    for (size_t i = 0; t && i < trace.point_count; i++)
        t[i] = t_at(i);
    save("t", t, sizeof *t, trace.point_count);
    save("points", trace.points, sizeof *trace.points, trace.point_count);
    save("addresses", trace.addresses, sizeof *trace.addresses, trace.step_count);
    make_calls(false, false);
    printf("done ");
    for (uint32_t at = 0; at < plan.bytes[CIPHERTEXT]; at++)
        printf("%02x", processor_memory(plain(CIPHERTEXT))[at]);
    puts("");
    return EXIT_SUCCESS;
}
