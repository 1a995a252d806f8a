/* The host's files, through the semihosting calls that Arm and RISC-V share. */
#ifndef LWC_SEMIHOSTING_H
#define LWC_SEMIHOSTING_H

#include <stddef.h>
#include <stdint.h>

#include "port_inline.h"

enum {
    SYS_OPEN = 0x01,
    SYS_CLOSE = 0x02,
    SYS_WRITE = 0x05,
    SYS_READ = 0x06,
    SYS_EXIT_EXTENDED = 0x20
};
enum { MODE_READ = 1, MODE_APPEND = 9, APPLICATION_EXIT = 0x20026 };

static inline uint32_t semihost(uint32_t operation, uintptr_t a, uintptr_t b, uintptr_t c) {
    uintptr_t block[3] = {a, b, c};
    return port_semihost(operation, block);
}

#define HOST_OPEN(name, mode) semihost(SYS_OPEN, (uintptr_t)(name), mode, sizeof(name) - 1)

__attribute__((noreturn)) static inline void host_exit(uint32_t status) {
    for (;;)
        semihost(SYS_EXIT_EXTENDED, APPLICATION_EXIT, status, 0);
}

#endif
