/* Loads an ELF file, whose sections also say what the program may do at each address. */
#ifndef LWC_IMAGE_H
#define LWC_IMAGE_H

#include "machine.h"

struct span {
    uint32_t start, bytes;
};

struct image {
    uint32_t entry;
    struct span arena;   /* .arena: the driver's buffers */
    struct span heap;    /* .heap: what static data leaves of the part's RAM */
    struct span stack;   /* .stack: longer than that, so that an overflow spoils nothing */
    struct span statics; /* .variables and .zeroed */
    uint8_t permissions[SPACE_BYTES];
    bool is_code[MOST_CODE_BYTES];
};

/* False if the file is not one for this machine. */
bool image_load(struct image *image, const char *path, const struct machine *machine);

#endif
