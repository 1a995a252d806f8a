/* What the driver needs from a processor. Each port is a folder with a port.c and a port_inline.h.
 *
 * port_inline.h defines PORT_SLOT_BYTES; PORT_LEAD_BYTES, before a buffer in its slot;
 * PORT_MARGIN_BYTES, of junk at either end of it; PORT_HAS_FENCES (1 if an access next to a slot
 * faults); PORT_GUARDS_HEAP (1 to fill heap blocks and put a margin after them); PORT_IS_HOST;
 * port_word, the unit of the stack; port_stack_pointer(), its lowest word in use;
 * PORT_CALL_BEGINS() and PORT_CALL_ENDED(), which bracket each call, and PORT_CALL_CYCLES() if
 * they time it; and, for guard.h,
 * PORT_GUARDED_WORDS, and PORT_MODES with port_read_modes() and port_set_modes(). PORT_DRIVER_DATA
 * marks a variable that the driver writes during a call, and that is not the implementation's.
 *
 * Names carry a prefix because they share a program with other people's code. */
#ifndef LWC_PORT_H
#define LWC_PORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "port_inline.h"
#include "protocol.h"

/* The driver's entry: the port calls it once all of the below works. */
void lwc_serve(void);

/* False if the requests end first. */
bool lwc_port_read(void *bytes, size_t count);
void lwc_port_write(const void *bytes, size_t count);
void lwc_port_flush(void);

/* PORT_SLOT_BYTES of memory for one buffer, 64-byte aligned. */
uint8_t *lwc_port_slot(enum buffer_id id);
void lwc_port_set_writable(enum buffer_id id, bool writable);

/* Around each guarded call, for the options that are a port's own affair, such as interrupts. */
void lwc_port_before_call(const struct request *request, const struct reply *reply);
void lwc_port_after_call(const struct request *request, struct reply *reply);

/* The start of what has been printed since this was last asked. */
size_t lwc_port_take_printed(uint8_t *text, size_t capacity);

/* For a tool that follows secrets through the call. They do nothing without one. */
void lwc_port_mark_secret(void *bytes, size_t count);
void lwc_port_mark_public(void *bytes, size_t count);
void lwc_port_report_secret_uses(void);

/* For a tool that counts what runs: the work between two of these is that of a call. */
void lwc_port_report_work(void);

/* Of all static data. */
uint32_t lwc_port_state_fingerprint(void);

/* The C library's own allocator, underneath heap.c. */
void *lwc_port_allocate(size_t bytes);
void lwc_port_release(void *block);

#endif
