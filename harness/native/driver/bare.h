/* How a call ends early on a processor without an operating system. */
#ifndef LWC_BARE_H
#define LWC_BARE_H

/* `cause` in a fault record; lwcbench/targets/bare.py has the same list. */
enum cause { PROCESSOR_FAULT = 1, CALLED_EXIT, CALLED_ABORT, STACK_OVERFLOW, HEAP_EXHAUSTED };

#endif
