/* Holds a call to the calling convention, and keeps one that breaks it from derailing the driver.
 *
 * Each port has a guard.S with lwc_guarded_call. That takes the place and the arguments of any
 * entry point, and calls lwc_guard_function on the same stack, with lwc_guard_given in the
 * registers that the caller owns. What it cannot choose there, such as the stack pointer, it fills
 * in. It then stores the same registers in lwc_guard_left, and gives the caller its own back. */
#ifndef LWC_GUARD_H
#define LWC_GUARD_H

#include "binding.h"
#include "port.h"

#if PORT_GUARDED_WORDS

extern void lwc_guarded_call(void);
extern uint8_t lwc_guard_has_few_arguments;
extern lwc_any_function lwc_guard_function;
extern port_word lwc_guard_given[PORT_GUARDED_WORDS], lwc_guard_left[PORT_GUARDED_WORDS];

/* In the place of an entry point, and with its type. */
#define GUARDED(function) ((__typeof__(function))lwc_guarded_call)

static inline void arm_guard(const struct request *request, lwc_any_function function,
                             port_word modes[PORT_MODES]) {
    port_word value = (port_word)(UINT64_C(0x9E3779B97F4A7C15) ^ request->junk);
    for (unsigned i = 0; i < PORT_GUARDED_WORDS; i++)
        lwc_guard_given[i] = value += (port_word)UINT64_C(0x2545F4914F6CDD1D);
    lwc_guard_function = function;
#ifdef PORT_PASSES_IN_SAVED_REGISTERS
    lwc_guard_has_few_arguments =
        request->way == SINGLE && request->function >= HASH && request->function <= CXOF;
#endif
    port_read_modes(modes);
}

/* Puts the modes back too. */
static inline uint32_t find_breaches(const port_word modes[PORT_MODES]) {
    port_word left[PORT_MODES];
    uint32_t breaches = 0;
    port_read_modes(left);
    for (unsigned i = 0; i < PORT_MODES; i++)
        if (left[i] != modes[i])
            breaches |= UINT32_C(1) << i;
    if (breaches)
        port_set_modes(modes);
    for (unsigned i = 0; i < PORT_GUARDED_WORDS; i++)
        if (lwc_guard_left[i] != lwc_guard_given[i])
            breaches |= UINT32_C(1) << PORT_MODES << i;
    return breaches;
}

#else /* a host that runs only oracles */

#define GUARDED(function) (function)

static inline void arm_guard(const struct request *request, lwc_any_function function,
                             port_word modes[PORT_MODES]) {
    (void)request, (void)function, (void)modes;
}

static inline uint32_t find_breaches(const port_word modes[PORT_MODES]) {
    (void)modes;
    return 0;
}

#endif

#endif
