/* The transport on a board: a debugger fills and empties this while the driver stands at a
 * breakpoint. lwcbench/targets/board/mailbox.py is the other end.
 *
 * A stop can take the debugger a tenth of a second to notice, so there is one only when the
 * requests have run out or the replies have no room. */
#include "counter.h"
#include "firmware.h"

enum { QUEUE_BYTES = 4096, LOOP_TURNS = 1000 };
enum state { RUNNING, READY, WAITING, ENDED, FAULTED };

volatile struct {
    /* The debugger sets these at each stop. */
    uint32_t state, request_bytes, taken_bytes, has_more, reply_bytes, was_reset;
    uint32_t code_sum, pause_word, loop_cycles[4];
    struct fault fault;
    uint8_t requests[QUEUE_BYTES], replies[QUEUE_BYTES];
} lwc_mailbox BEYOND_RAM;

/* The user's, for the clock. */
void lwc_board_setup(void) __attribute__((weak));

/* The breakpoint is on the first label. The debugger goes on from the second. */
void lwc_pause(void);
__asm__(".section .text.lwc_pause, \"ax\"; .balign 4; .global lwc_pause, lwc_resume\n"
        ".type lwc_pause, %function; lwc_pause: nop; nop; lwc_resume: " PORT_RETURN "; .text");

static void pause(enum state state) {
    lwc_mailbox.state = state;
    lwc_pause();
}

static void pause_with_sum(enum state state) {
    lwc_mailbox.code_sum = lwc_code_sum();
    lwc_mailbox.pause_word = *(const volatile uint32_t *)((uintptr_t)lwc_pause & ~1u);
    pause(state);
}

void lwc_start(void) {
    if (lwc_mailbox.was_reset) {
        if (lwc_board_setup)
            lwc_board_setup();
        /* The first fills any cache, and the last must repeat the one before. */
        for (unsigned i = 0; i < 4; i++)
            lwc_mailbox.loop_cycles[i] = lwc_loop_cycles(i < 2 ? LOOP_TURNS : 2 * LOOP_TURNS);
        pause_with_sum(READY);
    }
    lwc_run_program();
    for (;;)
        pause_with_sum(ENDED);
}

void lwc_stop(struct fault fault) {
    copy_bytes((volatile uint8_t *)&lwc_mailbox.fault, (uint8_t *)&fault, sizeof fault);
    for (;;)
        pause(FAULTED);
}

bool lwc_port_read(void *bytes, size_t count) {
    for (uint8_t *to = bytes; count; count--) {
        while (lwc_mailbox.taken_bytes == lwc_mailbox.request_bytes) {
            if (!lwc_mailbox.has_more)
                return false;
            pause(WAITING);
        }
        *to++ = lwc_mailbox.requests[lwc_mailbox.taken_bytes++];
    }
    return true;
}

void lwc_port_write(const void *bytes, size_t count) {
    for (const uint8_t *from = bytes; count; count--) {
        while (lwc_mailbox.reply_bytes == QUEUE_BYTES)
            pause(WAITING);
        lwc_mailbox.replies[lwc_mailbox.reply_bytes] = *from++;
        lwc_mailbox.reply_bytes++;
    }
}

void lwc_port_flush(void) {}

/* A real timer would interrupt each run in other places. */
void lwc_port_before_call(const struct request *request, const struct reply *reply) {
    (void)request, (void)reply;
}

void lwc_port_after_call(const struct request *request, struct reply *reply) {
    (void)request, (void)reply;
}

void lwc_on_interrupt(uint32_t pc, uint32_t *free) {
    (void)pc, (void)free;
}
