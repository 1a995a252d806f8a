/* The cycles of a call by the processor's own counter, less those of reading it. */
#include "counter.h"

uint32_t lwc_call_began, lwc_call_ended;

static uint32_t since_beginning(void) {
    return port_counter_has_wrapped() ? TOO_MANY_CYCLES
                                      : (lwc_call_ended - lwc_call_began) & PORT_COUNTER_MASK;
}

/* It is made twice, and the second time comes from any cache. */
__attribute__((noinline)) static uint32_t of_nothing(void) {
    PORT_CALL_BEGINS();
    PORT_CALL_ENDED();
    return since_beginning();
}

uint32_t lwc_call_cycles(void) {
    const uint32_t cycles = since_beginning();
    of_nothing();
    const uint32_t own = of_nothing();
    return cycles == TOO_MANY_CYCLES ? cycles : cycles > own ? cycles - own : 0;
}

__attribute__((noinline)) uint32_t lwc_loop_cycles(uint32_t turns) {
    PORT_CALL_BEGINS();
    __asm__ volatile(PORT_KNOWN_LOOP : "+" PORT_LOW_REGISTER(turns)::"cc");
    PORT_CALL_ENDED();
    return lwc_call_cycles();
}
