#include "mailbox.h"

    .section .text.lwc_reset, "ax", @progbits
    .global lwc_reset
lwc_reset:
    mov #lwc_stack_top, sp
    eint
    call #lwc_main
    mov.b #COMMAND_FINISH, &MAILBOX_COMMAND
