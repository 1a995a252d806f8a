/* Under -icount every instruction takes the same virtual time, so SysTick counts instructions.
 * Each call adds two words to the file "ticks": its ticks modulo 2^24, and whether they wrapped. */
#include "icount.h"
#include "semihosting.h"

static uint32_t file, started;

__attribute__((used)) void lwc_start_ticks(void) {
    SYST_CVR = 0;
    while (SYST_CVR == 0) {
    }
    (void)SYST_CSR; /* clears COUNTFLAG */
    started = SYST_CVR;
}

__attribute__((used)) void lwc_report_ticks(void) {
    uint32_t record[2] = {(started - SYST_CVR) & SYST_MASK, 0};
    record[1] = (SYST_CSR & SYST_HAS_WRAPPED) != 0;
    semihost(SYS_WRITE, file, (uintptr_t)record, sizeof record);
}

/* The first two records are of no instructions and of 2^19 + 2. Together they give the markers'
 * own cost and the clock. It runs ahead of the implementation's constructors. */
__attribute__((constructor(101))) static void calibrate(void) {
    file = HOST_OPEN("ticks", MODE_APPEND);
    SYST_RVR = SYST_MASK;
    SYST_CSR = SYST_ENABLE | SYST_PROCESSOR_CLOCK;
    PORT_CALL_BEGINS();
    PORT_CALL_ENDED();
    PORT_CALL_BEGINS();
    __asm__ volatile(".syntax unified; movs r0, #1; lsls r0, #18; 1: subs r0, #1; bne 1b" ::
                         : "r0", "cc");
    PORT_CALL_ENDED();
}
