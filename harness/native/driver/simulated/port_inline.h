#ifndef LWC_PORT_INLINE_H
#define LWC_PORT_INLINE_H

#include "mailbox.h"
#include "processor.h" /* the back end's: PORT_SIGNAL(), and what concerns registers */

/* Slots lie end to end. The monitor sees every access, and so stands in for fences. */
#define PORT_SLOT_BYTES 2560u
#define PORT_LEAD_BYTES 64
#define PORT_MARGIN_BYTES 16
#define PORT_IS_HOST 0
#define PORT_HAS_FENCES 0
#define PORT_GUARDS_HEAP 0
#define PORT_DRIVER_DATA

#define PORT_CALL_BEGINS() PORT_SIGNAL(MAILBOX_CALL_BEGINS)
#define PORT_CALL_ENDED() PORT_SIGNAL(MAILBOX_CALL_ENDED)

/* For the C library's output. */
void lwc_port_print(char character);

#endif
