/* What the files of the Linux port offer each other. */
#ifndef LWC_HOST_H
#define LWC_HOST_H

#include <signal.h>
#include <ucontext.h>

#include "port.h"

enum { PAGE_BYTES = 4096 };

/* port.c */

/* 1 + SIDE_COUNT * slot + side for an address in or beside a slot, and otherwise 0. */
uint32_t lwc_place_in_arena(const void *address);

/* Zeros that are neither static data nor heap. */
void *lwc_map_pages(size_t bytes);

/* The address that the program's file gives to this one; 0 if it is in a shared library. */
uint32_t lwc_file_address(uintptr_t address);
extern uintptr_t lwc_load_address;

/* faults.c */

/* `detail` of a fault record, whose `cause` is a signal, or 0 for a call of exit. */
enum { WAS_WRITE = 1, WAS_NULL = 2, RAN_OUT_OF_STACK = 4, RAN_OUT_OF_MEMORY = 8 };

void lwc_catch_faults(int record_file);
__attribute__((noreturn)) void lwc_stop(struct fault fault);

/* statics.c */

void lwc_protect_statics(void);
bool lwc_note_static_write(const void *address, uintptr_t instruction);
void lwc_release_statics(struct reply *reply);

/* resources.c */

extern bool lwc_allocation_failed;

void lwc_start_counting_resources(void);
void lwc_lend_resources(const struct request *request, const struct reply *reply);
void lwc_count_resources(const struct request *request, struct reply *reply);

/* Finding the callers of a fault loads a library, and so takes memory and a descriptor. */
void lwc_make_room_to_unwind(void);

/* probes.c */

void lwc_load_probes(void);
void lwc_start_probing(const struct request *request);
bool lwc_answer_probe(const siginfo_t *info, ucontext_t *context);
void lwc_stop_probing(const struct request *request, struct reply *reply);

#endif
