/* A way to call, for driver.c: in pieces, through the functions of crypto_incremental.h.
 *
 * The request's inputs are followed by the lengths of its pieces. Buffers lie as for one call, and
 * the state takes the place of the secret message number, so it gets fences and junk too. */

enum { MOST_PIECES = 7 };

/* The lengths are taken in turn, each at least once, and again until all is used up. */
struct split {
    uint32_t count, bytes[MOST_PIECES];
};

struct lwc_stepping {
    const struct request *request;
    const struct arguments *arguments;
    struct reply *reply;
    struct split data, ad, output;
    unsigned long long written; /* by an AEAD's updates */
};

/* A step's return value where it has claimed to write more than it has been given. */
enum { WROTE_TOO_MUCH = 0x7E57 };

typedef int (*start_plain)(void *state);
typedef int (*start_aead)(void *state, const uint8_t *npub, const uint8_t *k, int decrypts);
typedef int (*takes_pointer)(void *state, uint8_t *bytes);
typedef int (*takes_bytes)(void *state, uint8_t *bytes, unsigned long long count);
typedef int (*update_text)(void *state, uint8_t *out, unsigned long long *outlen, const uint8_t *in,
                           unsigned long long inlen);
typedef int (*finish_text)(void *state, uint8_t *out, unsigned long long *outlen, uint8_t *tag);

/* Each step is held to the calling convention by itself. */
#define STEP(type, function, ...)                                                                  \
    __extension__({                                                                                \
        port_word modes[PORT_MODES];                                                               \
        arm_guard(stepping->request, function, modes);                                             \
        const int step_code = GUARDED((type)(function))(__VA_ARGS__);                              \
        stepping->reply->breaches |= find_breaches(modes);                                         \
        step_code;                                                                                 \
    })

static void invert(uint8_t *bytes, size_t count) {
    while (count--)
        bytes[count] ^= 0xFF;
}

static int take_piece(struct lwc_stepping *stepping, enum buffer_id id, uint8_t *piece,
                      size_t count, size_t given) {
    uint8_t *const *p = stepping->arguments->pointer;
    const bool decrypts = stepping->request->function == DECRYPT;
    if (id == AD)
        return STEP(takes_bytes, lwc_steps_binding.update_ad, p[NSEC], piece, count);
    if (id == OUTPUT)
        return STEP(takes_bytes, lwc_steps_binding.finish[0], p[NSEC], piece, count);
    if (lwc_binding.operation != lwc_is_aead)
        return STEP(takes_bytes, lwc_steps_binding.update[0], p[NSEC], piece, count);
    unsigned long long length = -1;
    const int code = STEP(update_text, lwc_steps_binding.update[decrypts], p[NSEC],
                          p[OUTPUT] ? p[OUTPUT] + stepping->written : NULL, &length, piece, count);
    if (!code && length > given - stepping->written)
        return WROTE_TOO_MUCH;
    stepping->written += length;
    return code;
}

/* Where nothing else watches an input, only the piece that is being given has its true bytes. So
 * code that reads ahead, or keeps a pointer instead of a copy, gets a wrong answer. */
static int take_pieces(struct lwc_stepping *stepping, enum buffer_id id, const struct split *split,
                       size_t total) {
    const uint16_t options = stepping->request->options;
    uint8_t *const bytes = stepping->arguments->pointer[id];
    const bool hides = !options && id != OUTPUT;
    int code = 0;
    invert(bytes, hides ? total : 0);
    for (size_t at = 0, turn = 0; !code && (at < total || turn < split->count); turn++) {
        const uint32_t wanted = split->bytes[turn % split->count];
        const size_t count = wanted < total - at ? (size_t)wanted : total - at;
        uint8_t *const piece = !count && (options & NULL_IF_EMPTY) ? NULL : bytes + at;
        invert(piece, hides ? count : 0);
        code = take_piece(stepping, id, piece, count, at += count);
        invert(piece, hides ? count : 0);
    }
    invert(bytes, hides ? total : 0);
    return code;
}

static int step_through_aead(struct lwc_stepping *stepping) {
    const struct request *request = stepping->request;
    uint8_t *const *p = stepping->arguments->pointer;
    const bool decrypts = request->function == DECRYPT;
    const size_t tag_bytes = lwc_binding.sizes.expansion;
    const size_t text_bytes = request->data_bytes - (decrypts ? tag_bytes : 0);
    int code = STEP(start_aead, lwc_steps_binding.start, p[NSEC], p[NONCE], p[KEY], decrypts);
    if (code || (code = take_pieces(stepping, AD, &stepping->ad, request->ad_bytes)) ||
        (code = take_pieces(stepping, INPUT, &stepping->data, text_bytes)))
        return code;
    unsigned long long length = -1;
    code = STEP(finish_text, lwc_steps_binding.finish[decrypts], p[NSEC],
                p[OUTPUT] ? p[OUTPUT] + stepping->written : NULL, &length,
                p[decrypts ? INPUT : OUTPUT] + text_bytes);
    length += stepping->written + (decrypts ? 0 : tag_bytes);
    memcpy(p[LENGTH], &length, sizeof length);
    return code;
}

static int start_without_nonce(struct lwc_stepping *stepping) {
    uint8_t *const *p = stepping->arguments->pointer;
    const lwc_any_function start = lwc_steps_binding.start;
    if (lwc_binding.operation == lwc_is_cxof)
        return STEP(takes_bytes, start, p[NSEC], p[AD], stepping->request->ad_bytes);
    if (lwc_binding.operation == lwc_is_auth)
        return STEP(takes_pointer, start, p[NSEC], p[KEY]);
    return STEP(start_plain, start, p[NSEC]);
}

static int step_through(struct lwc_stepping *stepping) {
    const struct request *request = stepping->request;
    uint8_t *const *p = stepping->arguments->pointer;
    if (lwc_binding.operation == lwc_is_aead)
        return step_through_aead(stepping);
    int code = start_without_nonce(stepping);
    if (code || (code = take_pieces(stepping, INPUT, &stepping->data, request->data_bytes)))
        return code;
    if (request->function == XOF || request->function == CXOF)
        return take_pieces(stepping, OUTPUT, &stepping->output, request->output_bytes);
    return STEP(takes_pointer, lwc_steps_binding.finish[0], p[NSEC], p[OUTPUT]);
}

int lwc_call_in_steps(struct lwc_stepping *stepping) {
    lwc_port_read(&stepping->data, sizeof stepping->data);
    lwc_port_read(&stepping->ad, sizeof stepping->ad);
    lwc_port_read(&stepping->output, sizeof stepping->output);
    lwc_port_before_call(stepping->request, stepping->reply);
    fill_stack(stepping->request);
    PORT_CALL_BEGINS();
    const int code = step_through(stepping);
    PORT_CALL_ENDED();
    lwc_port_after_call(stepping->request, stepping->reply);
    return code;
}
