#include <stdint.h>

#define NVMC_ICACHECNF (*(volatile uint32_t *)0x4001E540)

void lwc_board_setup(void) {
    NVMC_ICACHECNF = 1;
}
