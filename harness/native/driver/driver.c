/* Linked with the implementation on every processor. It makes the calls that it is asked for and
 * says what happened; it knows no vectors and gives no verdicts. */
#define _DEFAULT_SOURCE 1 /* for mmap, whatever -std the build names */
#include "exchange.h"
#include "guard.h"

#include "steps.h"

/* In line, so that a measured call reaches its entry point as any caller would. */
__attribute__((always_inline)) static inline void call_through(const struct lwc_binding *binding,
                                                               const struct request *request,
                                                               const struct arguments *arguments,
                                                               struct reply *reply) {
    const struct stack_window window = fill_stack(request);
    uint8_t *const *p = arguments->pointer;
    int code;
#define CALL(type, function, ...)                                                                  \
    do {                                                                                           \
        PORT_CALL_BEGINS();                                                                        \
        code = ((type)binding->function)(__VA_ARGS__);                                             \
        PORT_CALL_ENDED();                                                                         \
    } while (0)
    if (request->function == ENCRYPT)
        CALL(lwc_encrypt, forward, p[OUTPUT], (void *)p[LENGTH], p[INPUT], arguments->data_bytes,
             p[AD], arguments->ad_bytes, p[NSEC], p[NONCE], p[KEY]);
    else if (request->function == DECRYPT)
        CALL(lwc_decrypt, backward, p[OUTPUT], (void *)p[LENGTH], p[NSEC], p[INPUT],
             arguments->data_bytes, p[AD], arguments->ad_bytes, p[NONCE], p[KEY]);
    else if (request->function == HASH)
        CALL(lwc_hash, forward, p[OUTPUT], p[INPUT], arguments->data_bytes);
    else if (request->function == XOF)
        CALL(lwc_xof, forward, p[OUTPUT], arguments->output_bytes, p[INPUT], arguments->data_bytes);
    else if (request->function == CXOF)
        CALL(lwc_cxof, forward, p[OUTPUT], arguments->output_bytes, p[INPUT], arguments->data_bytes,
             p[AD], arguments->ad_bytes);
    else if (request->function == AUTH)
        CALL(lwc_auth, forward, p[OUTPUT], p[INPUT], arguments->data_bytes, p[KEY]);
    else
        CALL(lwc_auth, backward, p[INPUT], p[AD], arguments->ad_bytes, p[KEY]);
    reply->code = code;
    measure_stack(request, window, reply);
#ifdef PORT_CALL_CYCLES
    reply->cycles = PORT_CALL_CYCLES();
#endif
}

/* observers/memcheck.py knows these two by their names. */
__attribute__((noinline)) static void call_directly(const struct request *request,
                                                    const struct arguments *arguments,
                                                    struct reply *reply) {
    call_through(&lwc_binding, request, arguments, reply);
}

__attribute__((noinline)) static void call_guarded(const struct request *request,
                                                   const struct arguments *arguments,
                                                   struct reply *reply) {
#if PORT_GUARDED_WORDS
    static const struct lwc_binding guarded = {.forward = lwc_guarded_call,
                                               .backward = lwc_guarded_call};
    call_through(&guarded, request, arguments, reply);
#else
    call_through(&lwc_binding, request, arguments, reply);
#endif
}

static void call_masked(const struct request *request, const struct arguments *arguments,
                        struct reply *reply, uint32_t turn) {
    const bool is_guarded = !(request->options & UNGUARDED);
    lwc_shared_binding.prepare(request, reply, turn);
    if (is_guarded)
        lwc_port_before_call(request, reply);
    call_directly(request, arguments, reply);
    if (is_guarded)
        lwc_port_after_call(request, reply);
    lwc_shared_binding.finish();
}

static void call(const struct request *request, const struct arguments *arguments,
                 struct reply *reply) {
    if (request->way == STEPS) {
        struct lwc_stepping stepping = {.request = request, .arguments = arguments, .reply = reply};
        reply->code = ((__typeof__(&lwc_call_in_steps))lwc_steps_binding.caller)(&stepping);
        return;
    }
    if (request->options & UNGUARDED) {
        call_directly(request, arguments, reply);
        return;
    }
    port_word modes[PORT_MODES];
    arm_guard(request, is_backward(request) ? lwc_binding.backward : lwc_binding.forward, modes);
    lwc_port_before_call(request, reply);
    call_guarded(request, arguments, reply);
    reply->breaches |= find_breaches(modes);
    lwc_port_after_call(request, reply);
}

static void call_repeatedly(const struct request *request, const struct buffer *buffers,
                            struct reply *reply) {
    const struct arguments arguments = arguments_for(request, buffers);
    const struct buffer *output = &buffers[OUTPUT];
    uint32_t first = 0, latest = 0;
    lwc_heap.junk = request->junk;
    lwc_heap.overrun = false;
    for (uint32_t calls = 0; calls < request->count && latest == first; calls++) {
        const size_t before = lwc_heap.peak_bytes = lwc_heap.live_bytes;
        const bool is_inquired = request->inquiry == STATE && calls + 1 == request->count;
        const uint32_t state = is_inquired ? lwc_port_state_fingerprint() : 0;
        if (&lwc_shared_binding && request->way == SINGLE)
            call_masked(request, &arguments, reply, calls);
        else
            call(request, &arguments, reply);
        measure_heap(before, reply);
        lwc_heap.peak_bytes = before;
        if (is_inquired && lwc_port_state_fingerprint() != state)
            reply->damage |= STATE_CHANGED;
        if (request->count > 1)
            latest = lwc_fingerprint(output->start, output->bytes) + (uint32_t)reply->code;
        if (calls == 0)
            first = latest;
    }
}

static void serve_single(const struct request *request, struct reply *reply) {
    struct buffer buffers[BUFFER_COUNT];
    lwc_lay_out(request, buffers);
    set_inputs_writable(request, buffers, false);
    mark_secrets(request, buffers);
    if (request->inquiry == WORK)
        lwc_port_report_work();
    call_repeatedly(request, buffers, reply);
    if (request->inquiry == WORK)
        lwc_port_report_work();
    if (request->inquiry == SECRET_USES)
        lwc_port_report_secret_uses();
    unmark_secrets(buffers, reply);
    set_inputs_writable(request, buffers, true);
    send(request, buffers, reply);
}

#if PORT_IS_HOST
#include "batch.h"
#include "huge.h"
#endif

void lwc_serve(void) {
#if PORT_IS_HOST
    greet(&lwc_batch_binding ? lwc_batch_binding.lanes : 0);
#else
    greet(0);
#endif

    /* Pins the stack's alignment, and so what an over-aligned frame measures. */
    _Alignas(64) struct request request;
    for (uint32_t index = 0; lwc_port_read(&request, sizeof request); index++) {
        struct reply reply = {.magic = {'D', 'O', 'N', 'E'}, .index = index};
        if (request.way <= STEPS)
            serve_single(&request, &reply);
#if PORT_IS_HOST
        else if (request.way == BATCH)
            serve_batch(&request, &reply);
        else
            serve_huge(&request, &reply);
#endif
    }
}
