/* The generator behind randombytes, as the driver sets it for a call of masked code. */
#ifndef LWC_MASKS_H
#define LWC_MASKS_H

#include <stdint.h>

struct lwc_masks {
    uint32_t state[4];
    uint32_t drawn_bytes;
    uint32_t even_bytes, even_word; /* so many bytes come first, and all from this word */
    uint32_t repeats;               /* each draw is made again so often, to learn what it costs */
};

#ifdef __cplusplus
extern "C"
#endif
    struct lwc_masks *lwc_masks(void);

#endif
