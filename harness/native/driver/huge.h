/* A way to call, for driver.c on the host: forwards, with mebibytes of zeros before one input, and
 * then backwards if the request asks for it.
 *
 * The zeros are never written, and so take no memory; a ciphertext does. The reply holds a
 * fingerprint of each mebibyte of the output, or else one mebibyte itself. */
#include <sys/mman.h>

enum { MEBIBYTE = 1 << 20 };

/* The request's `parameter`. From FIRST_EXCERPT on, it names the mebibyte to send. */
enum { FORWARDS, AND_BACK, AND_BACK_IN_PLACE, FIRST_EXCERPT };

/* Shared pages do not count against the limit that the implementation's own memory has. There is
 * room to either side, since straying a little is for other checks to find. */
static uint8_t *map_huge(size_t bytes, int protection, int sharing) {
    const int flags = sharing | MAP_ANONYMOUS | MAP_NORESERVE;
    uint8_t *start = mmap(NULL, bytes + 2 * MEBIBYTE, protection, flags, -1, 0);
    if (start == MAP_FAILED)
        lwc_port_give_up();
    return start + MEBIBYTE;
}

static uint8_t *map_output(size_t bytes) {
    return map_huge(bytes, PROT_READ | PROT_WRITE, MAP_SHARED);
}

/* Returns the length of the output. */
static size_t call_huge(const struct request *request, const struct arguments *arguments,
                        size_t room, struct reply *reply) {
    unsigned long long length = room;
    call(request, arguments, reply);
    if (sets_length(request))
        memcpy(&length, arguments->pointer[LENGTH], sizeof length);
    reply->length_low = (uint32_t)length;
    reply->length_high = (uint32_t)(length >> 32);
    return length < room ? length : room;
}

static size_t at_most(size_t bytes, size_t most) {
    return bytes < most ? bytes : most;
}

static void send_excerpt(const uint8_t *output, size_t bytes, size_t start, struct reply *reply) {
    reply->output_bytes = start < bytes ? (uint32_t)at_most(bytes - start, MEBIBYTE) : 0;
    lwc_port_write(reply, sizeof *reply);
    lwc_port_write(output + start, reply->output_bytes);
}

static void send_fingerprints(const uint8_t *output, size_t bytes, struct reply *reply) {
    reply->output_bytes = (uint32_t)((bytes + MEBIBYTE - 1) / MEBIBYTE * sizeof(uint32_t));
    lwc_port_write(reply, sizeof *reply);
    for (size_t start = 0; start < bytes; start += MEBIBYTE) {
        const uint32_t print = lwc_fingerprint(output + start, at_most(bytes - start, MEBIBYTE));
        lwc_port_write(&print, sizeof print);
    }
}

/* The output of this second reply is the place of the first wrong byte, if there is one. */
static void decrypt_again(const struct request *request, struct arguments arguments, size_t bytes,
                          struct reply reply) {
    const uint8_t *const message = arguments.pointer[INPUT];
    const uint64_t message_bytes = arguments.data_bytes;
    struct request backward = *request;
    backward.function = DECRYPT;
    arguments.pointer[INPUT] = arguments.pointer[OUTPUT];
    arguments.data_bytes = bytes;
    if (request->parameter != AND_BACK_IN_PLACE)
        arguments.pointer[OUTPUT] = map_output(bytes);
    call_huge(&backward, &arguments, bytes, &reply);

    const uint8_t *const output = arguments.pointer[OUTPUT];
    uint64_t at = 0;
    while (at + MEBIBYTE <= message_bytes && memcmp(output + at, message + at, MEBIBYTE) == 0)
        at += MEBIBYTE;
    while (at < message_bytes && output[at] == message[at])
        at++;
    reply.output_bytes = at < message_bytes ? sizeof at : 0;
    lwc_port_write(&reply, sizeof reply);
    lwc_port_write(&at, reply.output_bytes);
}

static void serve_huge(const struct request *request, struct reply *reply) {
    struct buffer buffers[BUFFER_COUNT];
    lwc_lay_out(request, buffers);
    struct arguments arguments = arguments_for(request, buffers);

    const size_t zeros = (size_t)request->count * MEBIBYTE;
    const enum buffer_id id = request->way == HUGE_AD ? AD : INPUT;
    uint8_t *input = map_huge(zeros + buffers[id].bytes, PROT_READ, MAP_PRIVATE);
    mprotect(input + zeros, buffers[id].bytes, PROT_READ | PROT_WRITE);
    memcpy(input + zeros, buffers[id].start, buffers[id].bytes);
    arguments.pointer[id] = input;
    *(id == AD ? &arguments.ad_bytes : &arguments.data_bytes) += zeros;

    size_t room = buffers[OUTPUT].bytes;
    const bool is_long = id == INPUT && request->function == ENCRYPT;
    if (is_long)
        arguments.pointer[OUTPUT] = map_output(room += zeros);
    const size_t bytes = call_huge(request, &arguments, room, reply);

    const bool is_excerpt = request->parameter >= FIRST_EXCERPT;
    if (is_long && !is_excerpt)
        send_fingerprints(arguments.pointer[OUTPUT], bytes, reply);
    else
        send_excerpt(arguments.pointer[OUTPUT], bytes,
                     is_excerpt ? (size_t)(request->parameter - FIRST_EXCERPT) * MEBIBYTE : 0,
                     reply);
    lwc_port_flush();
    if (request->parameter == AND_BACK || request->parameter == AND_BACK_IN_PLACE)
        decrypt_again(request, arguments, bytes, *reply);
    lwc_port_flush();
}
