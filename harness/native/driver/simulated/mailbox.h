/* How a program on a simulated processor talks to native/simulator/monitor.c: by writing to a few
 * bytes below its RAM. Assembly may include this too. */
#ifndef LWC_MAILBOX_H
#define LWC_MAILBOX_H

/* Any write to one of these three is a signal. */
#define MAILBOX_CALL_BEGINS 0x1F0
#define MAILBOX_CALL_ENDED 0x1F1
#define MAILBOX_COMMAND 0x1F2

#define MAILBOX_SUCCEEDED 0x1F3
#define MAILBOX_FIRST 0x1F4 /* the command's arguments, of 16 bits each */
#define MAILBOX_SECOND 0x1F6
#define MAILBOX_END 0x1F8

#define COMMAND_FINISH 0
#define COMMAND_READ 1  /* address, count */
#define COMMAND_WRITE 2 /* address, count */
#define COMMAND_FLUSH 3
#define COMMAND_HEAP 4 /* the bytes that it now takes up */
#define COMMAND_STOP 5 /* cause and detail, as in bare.h */
/* The most that the next call may get, in two halves. */
#define COMMAND_INTERRUPT 6
/* Two addresses of 32 bits: for their count, and for the place of the last. */
#define COMMAND_END_INTERRUPTS 7

#endif
