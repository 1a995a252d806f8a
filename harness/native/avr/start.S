#include <avr/io.h>

#include "mailbox.h"

    .section .text.lwc_reset, "ax", @progbits
    .global lwc_reset
lwc_reset:
    clr r1
    ldi r28, lo8(lwc_stack_top - 1)
    ldi r29, hi8(lwc_stack_top - 1)
    out _SFR_IO_ADDR(SPH), r29
    out _SFR_IO_ADDR(SPL), r28
    sei
    call lwc_main
    ldi r24, COMMAND_FINISH
    sts MAILBOX_COMMAND, r24
