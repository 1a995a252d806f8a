#ifndef LWC_COUNTER_H
#define LWC_COUNTER_H

#include "port.h"

#define TOO_MANY_CYCLES UINT32_MAX

/* Of so many turns of a loop of two instructions. */
uint32_t lwc_loop_cycles(uint32_t turns);

#endif
