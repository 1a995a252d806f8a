/* The encoding of shares is the implementation's own, so only its functions read or write them.
 *
 * The driver sets the buffers up before a call and looks at them after it, where that is not
 * counted. With LWC_TIMED this is built for the timing runner, which has no port. */
#include "shares.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#ifdef LWC_TIMED
#define PORT_DRIVER_DATA
#else
#include "guard.h"
#include "lwc_masks.h"
#endif

enum { MARGIN_WORDS = 8 };

typedef void (*generate_shares)(const void *text, uint32_t *texts, unsigned long long bytes,
                                const void *ad, uint32_t *ads, unsigned long long adlen,
                                const void *npub, uint32_t *npubs, const void *k, uint32_t *ks);
typedef int (*run_shared)(uint32_t *out, unsigned long long *outlen, const uint32_t *in,
                          unsigned long long inlen, const uint32_t *ad, unsigned long long adlen,
                          const uint32_t *npub, const uint32_t *k);
typedef void (*combine_shares)(const uint32_t *shares, void *bytes, unsigned long long count);

static PORT_DRIVER_DATA struct {
    uint32_t *block, *buffer[lwc_shared_count];
    size_t words[lwc_shared_count];
    const struct request *request;
    struct reply *reply;
    bool is_watched;
} call;

/* Code may round each part up to whole blocks, and start the tag on a new one. Returns the words of
 * all buffers, with a margin around each. */
static size_t measure(size_t text_bytes, size_t ad_bytes) {
    const struct lwc_sizes *sizes = &lwc_binding.sizes;
    const size_t bytes[lwc_shared_count] = {sizes->key, sizes->nonce, ad_bytes, text_bytes,
                                            text_bytes + sizes->expansion};
    size_t total = MARGIN_WORDS;
    for (unsigned i = 0; i < lwc_shared_count; i++) {
        call.words[i] = ((bytes[i] + 15) / 16 + 1) * 4 * lwc_shared_binding.shares[i];
        total += call.words[i] + MARGIN_WORDS;
    }
    return total;
}

static void place(uint8_t filling) {
    uint32_t *at = call.block + MARGIN_WORDS;
    for (unsigned i = 0; i < lwc_shared_count; at += call.words[i++] + MARGIN_WORDS)
        call.buffer[i] = memset(at, filling, call.words[i] * sizeof *at);
}

#ifdef LWC_TIMED

#define CALL(type, function, ...) ((type)(function))(__VA_ARGS__)
#define CALLED()

static void begin(size_t text_bytes, size_t ad_bytes) {
    static size_t room;
    const size_t words = measure(text_bytes, ad_bytes);
    if (words > room && !(call.block = realloc(call.block, (room = words) * sizeof *call.block)))
        abort();
    place(0);
}

static void note_inputs(bool decrypts, bool is_after) {
    (void)decrypts, (void)is_after;
}

#else

static PORT_DRIVER_DATA port_word modes[PORT_MODES];
static PORT_DRIVER_DATA uint32_t sums[lwc_shared_count];

static lwc_any_function entered(lwc_any_function function) {
    if (!call.is_watched)
        return function;
    arm_guard(call.request, function, modes);
    return GUARDED(function);
}

/* Each function is held to the calling convention by itself. */
#define CALL(type, function, ...) ((type)entered(function))(__VA_ARGS__)
#define CALLED() (void)(call.is_watched && (call.reply->breaches |= find_breaches(modes)))

static void begin(size_t text_bytes, size_t ad_bytes) {
    (void)text_bytes, (void)ad_bytes;
}

static enum buffer_id plain_buffer(enum lwc_shared shared, bool decrypts) {
    if (shared < lwc_message)
        return shared == lwc_key ? KEY : shared == lwc_nonce ? NONCE : AD;
    return (shared == lwc_ciphertext) == decrypts ? INPUT : OUTPUT;
}

/* Without a branch, as the shares may be marked secret. */
static void blame(enum lwc_shared shared, enum side side, uint32_t difference) {
    const enum buffer_id id = plain_buffer(shared, call.request->function == DECRYPT);
    call.reply->damage |= (difference | -difference) >> 31 << (SIDE_COUNT * id + side);
}

static void note_inputs(bool decrypts, bool is_after) {
    for (unsigned i = 0; call.is_watched && i < lwc_shared_count; i++) {
        if (plain_buffer(i, decrypts) == OUTPUT)
            continue;
        uint32_t sum = 0;
        for (size_t at = 0; at < call.words[i]; at++)
            sum = sum * 33 + call.buffer[i][at];
        if (is_after)
            blame(i, INSIDE, sum ^ sums[i]);
        sums[i] = sum;
    }
}

/* Unless the request names a seed, each call has another. */
static void seed_masks(const struct request *request, uint32_t usual) {
    struct lwc_masks *masks = lwc_shared_binding.masks();
    uint32_t seed = request->masks ? request->masks : usual;
    for (unsigned i = 0; i < 4; i++) {
        seed = (seed + 0x9E3779B9) * 0x85EBCA6B;
        masks->state[i] = seed ^= seed >> 15;
    }
    /* Not all of them, for code that draws until it gets a mask that is not zero. */
    masks->even_bytes = request->masks == ZERO_MASKS || request->masks == ONE_MASKS ? 1024 : 0;
    masks->even_word = request->masks == ONE_MASKS ? UINT32_MAX : 0;
    masks->repeats = (request->options & DRAW_TWICE) != 0;
    masks->drawn_bytes = 0;
}

void lwc_prepare_shares(const struct request *request, struct reply *reply, uint32_t turn) {
    const size_t bytes = measure(request->data_bytes, request->ad_bytes) * sizeof *call.block;
    if (!(call.block = lwc_port_allocate(bytes)))
        abort();
    memset(call.block, request->junk, bytes);
    place(request->options & JUNK_IN_SHARES ? request->junk : 0);
    call.request = request;
    call.reply = reply;
    call.is_watched = !(request->options & UNGUARDED);
    seed_masks(request, (reply->index + 1) << 17 ^ turn);
}

/* It leaves nothing that could pass for a state of the implementation's. */
void lwc_finish_shares(void) {
    const uint32_t junk = UINT32_C(0x01010101) * call.request->junk;
    struct lwc_masks *masks = lwc_shared_binding.masks();
    for (unsigned i = 0; i < lwc_shared_count; i++)
        for (size_t at = 0; at < MARGIN_WORDS / 2; at++) {
            blame(i, BEFORE, *(call.buffer[i] - 1 - at) ^ junk);
            blame(i, AFTER, call.buffer[i][call.words[i] + at] ^ junk);
        }
    if (call.request->inquiry == RANDOM_BYTES)
        call.reply->count = masks->drawn_bytes;
    lwc_port_release(call.block);
    memset(masks, 0, sizeof *masks);
    memset(&call, 0, sizeof call);
    memset(sums, 0, sizeof sums);
}

#endif

static int run(bool decrypts, unsigned char *out, unsigned long long *outlen,
               const unsigned char *in, unsigned long long inlen, const unsigned char *ad,
               unsigned long long adlen, const unsigned char *npub, const unsigned char *k) {
    const struct lwc_shared_binding *binding = &lwc_shared_binding;
    const size_t tag_bytes = lwc_binding.sizes.expansion;
    begin((size_t)inlen, (size_t)adlen);
    uint32_t *const *p = call.buffer;
    uint32_t *const ins = p[decrypts ? lwc_ciphertext : lwc_message];
    uint32_t *const outs = p[decrypts ? lwc_message : lwc_ciphertext];

    CALL(generate_shares, binding->generate[decrypts], in, ins, inlen, ad, p[lwc_ad], adlen, npub,
         p[lwc_nonce], k, p[lwc_key]);
    CALLED();
    note_inputs(decrypts, false);
    const int code = CALL(run_shared, binding->run[decrypts], outs, outlen, ins, inlen, p[lwc_ad],
                          adlen, p[lwc_nonce], p[lwc_key]);
    CALLED();
    note_inputs(decrypts, true);
    /* After a refusal too, so that plaintext which is left in the shares is seen. */
    if (!decrypts || inlen >= tag_bytes) {
        CALL(combine_shares, binding->combine[decrypts], outs, out,
             decrypts ? inlen - tag_bytes : inlen + tag_bytes);
        CALLED();
    }
    return code;
}

int lwc_encrypt_in_shares(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                          unsigned long long mlen, const unsigned char *ad,
                          unsigned long long adlen, const unsigned char *nsec,
                          const unsigned char *npub, const unsigned char *k) {
    (void)nsec;
    return run(false, c, clen, m, mlen, ad, adlen, npub, k);
}

int lwc_decrypt_in_shares(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                          const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                          unsigned long long adlen, const unsigned char *npub,
                          const unsigned char *k) {
    (void)nsec;
    return run(true, m, mlen, c, clen, ad, adlen, npub, k);
}
