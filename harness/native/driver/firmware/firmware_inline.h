/* The start of each processor's port_inline.h. */
#ifndef LWC_FIRMWARE_INLINE_H
#define LWC_FIRMWARE_INLINE_H

#include <stdint.h>

typedef uintptr_t port_word;

#ifdef LWC_BOARD
/* A board has little RAM to spare, and nothing that watches it. */
#define PORT_SLOT_STRIDE 2560u
#define PORT_SLOT_GAP 0
#define PORT_LEAD_BYTES 64
#define PORT_MARGIN_BYTES 16
#else
/* Slots lie 128 KiB apart with gaps between, so that the watch plugin can tell whose neighbourhood
 * an address is in. It also stands in for fences. */
#define PORT_SLOT_STRIDE (128u << 10)
#define PORT_SLOT_GAP (4u << 10)
#define PORT_LEAD_BYTES 1024
#define PORT_MARGIN_BYTES 64
#endif
#define PORT_SLOT_BYTES (PORT_SLOT_STRIDE - 2 * PORT_SLOT_GAP)
#define PORT_IS_HOST 0
#define PORT_HAS_FENCES 0
#define PORT_GUARDS_HEAP 0
#define PORT_DRIVER_DATA

/* The driver's variables that take none of the part's RAM. They have no first value. */
#define BEYOND_RAM __attribute__((section(".beyond_ram")))

#ifdef LWC_BOARD
/* The processor's own counter times each call; counter.c has the rest. */
extern uint32_t lwc_call_began, lwc_call_ended;
uint32_t lwc_call_cycles(void);
#define PORT_CALL_BEGINS() (port_restart_counter(), lwc_call_began = port_counter())
#define PORT_CALL_ENDED() (lwc_call_ended = port_counter())
#define PORT_CALL_CYCLES() lwc_call_cycles()
#else
#define PORT_CALL_BEGINS() __asm__ volatile(PORT_BEGINNING_MARK ::: "memory")
#define PORT_CALL_ENDED() __asm__ volatile(PORT_ENDING_MARK ::: "memory")
#endif

#endif
