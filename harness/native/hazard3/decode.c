/* The encodings are those of the RISC-V Instruction Set Manual, volume I. */
#include "decode.h"

#include <stddef.h>

/* Where the registers are that it reads. A store's data can wait, and so does not count. */
enum operands {
    NONE,
    FIRST,      /* bits 19 to 15 */
    BOTH,       /* and 24 to 20 */
    SHORT,      /* x8 and bits 9 to 7 */
    SHORT_BOTH, /* and x8 and bits 4 to 2 */
    OWN,        /* bits 11 to 7 */
    OTHER,      /* bits 6 to 2 */
    OWN_OTHER,
    STACK
};

/* The first row that matches holds. */
static const struct encoding {
    uint32_t mask, bits;
    enum kind kind;
    enum operands operands;
    unsigned extensions;
} encodings[] = {
    {0xFFE3, 0x0000, UNKNOWN, NONE, BASE}, /* defined to be illegal */
    {0xE003, 0x0000, DATA, STACK, C},      /* c.addi4spn */
    {0xE003, 0x4000, LOAD, SHORT, C},
    {0xE003, 0xC000, STORE, SHORT, C},
    {0xE003, 0x0001, DATA, OWN, C},   /* c.addi */
    {0x6003, 0x2001, JUMP, NONE, C},  /* c.jal, c.j */
    {0xE003, 0x4001, DATA, NONE, C},  /* c.li */
    {0xEF83, 0x6101, DATA, STACK, C}, /* c.addi16sp */
    {0xE003, 0x6001, DATA, NONE, C},  /* c.lui */
    {0xFC03, 0x9C01, UNKNOWN, NONE, 0},
    {0xFC03, 0x8C01, DATA, SHORT_BOTH, C},
    {0xE003, 0x8001, DATA, SHORT, C}, /* shifts, c.andi */
    {0xC003, 0xC001, BRANCH, SHORT, C},
    {0xE003, 0x0002, DATA, OWN, C}, /* c.slli */
    {0xE003, 0x4002, LOAD, STACK, C},
    {0xE003, 0xC002, STORE, STACK, C},
    {0xFFFF, 0x9002, UNKNOWN, NONE, C}, /* c.ebreak */
    {0xE07F, 0x8002, JUMP, OWN, C},
    {0xF003, 0x8002, DATA, OTHER, C}, /* c.mv */
    {0xF003, 0x9002, DATA, OWN_OTHER, C},

    {0x0000005F, 0x00000017, DATA, NONE, BASE}, /* lui, auipc */
    {0x0000007F, 0x0000006F, JUMP, NONE, BASE},
    {0x0000707F, 0x00000067, JUMP, FIRST, BASE},
    {0x0000007F, 0x00000063, BRANCH, BOTH, BASE},
    {0x0000007F, 0x00000003, LOAD, FIRST, BASE},
    {0x0000007F, 0x00000023, STORE, FIRST, BASE},
    {0x0000707F, 0x0000000F, DATA, NONE, BASE},    /* fence */
    {0x0000707F, 0x0000100F, UNKNOWN, NONE, BASE}, /* fence.i */
    {0x0000707F, 0x00000073, UNKNOWN, NONE, BASE}, /* ecall, ebreak, mret, wfi */
    {0x0000407F, 0x00000073, DATA, FIRST, BASE},   /* CSRs */
    {0x0000407F, 0x00004073, DATA, NONE, BASE},
    {0x0000707F, 0x0000202F, UNKNOWN, NONE, A},

    {0xFE00307F, 0x00001013, DATA, FIRST, BASE},       /* slli, srli */
    {0xFE00707F, 0x40005013, DATA, FIRST, BASE},       /* srai */
    {0xFF80707F, 0x60001013, DATA, FIRST, ZBB},        /* counts, sign extension */
    {0xFE00707F, 0x60005013, DATA, FIRST, ZBB | ZBKB}, /* rori */
    {0xFFF0707F, 0x28705013, DATA, FIRST, ZBB},        /* orc.b */
    {0xFFF0707F, 0x69805013, DATA, FIRST, ZBB | ZBKB}, /* rev8 */
    {0xFFF0707F, 0x68705013, DATA, FIRST, ZBKB},       /* brev8 */
    {0xFFF0307F, 0x08F01013, DATA, FIRST, ZBKB},       /* zip, unzip */
    {0xFE00307F, 0x48001013, DATA, FIRST, ZBS},        /* bclri, bexti */
    {0xBE00707F, 0x28001013, DATA, FIRST, ZBS},        /* bseti, binvi */
    {0x0000307F, 0x00001013, UNKNOWN, NONE, 0},
    {0x0000007F, 0x00000013, DATA, FIRST, BASE},

    {0xFE00007F, 0x00000033, DATA, BOTH, BASE},
    {0xFE00707F, 0x40000033, DATA, BOTH, BASE}, /* sub */
    {0xFE00707F, 0x40005033, DATA, BOTH, BASE}, /* sra */
    {0xFE00407F, 0x02000033, DATA, BOTH, M},
    {0xFE00507F, 0x02004033, SIGNED_DIVIDE, BOTH, M},
    {0xFE00507F, 0x02005033, DIVIDE, BOTH, M},
    {0xFE00107F, 0x20000033, DATA, BOTH, ZBA},
    {0xFE00407F, 0x40004033, DATA, BOTH, ZBB | ZBKB}, /* xnor, orn, andn */
    {0xFE00307F, 0x60001033, DATA, BOTH, ZBB | ZBKB}, /* rol, ror */
    {0xFE00407F, 0x0A004033, DATA, BOTH, ZBB},        /* min, max */
    {0xFE00407F, 0x0A000033, DATA, BOTH, ZBC},
    {0xFFF0707F, 0x08004033, DATA, FIRST, ZBB | ZBKB}, /* zext.h */
    {0xFE00707F, 0x08004033, DATA, BOTH, ZBKB},        /* pack */
    {0xFE00707F, 0x08007033, DATA, BOTH, ZBKB},        /* packh */
    {0xFE00307F, 0x48001033, DATA, BOTH, ZBS},         /* bclr, bext */
    {0xBE00707F, 0x28001033, DATA, BOTH, ZBS},         /* bset, binv */
    {0, 0, UNKNOWN, NONE, 0},
};

static unsigned first_register(enum operands operands, uint32_t opcode) {
    switch (operands) {
    case FIRST:
    case BOTH:
        return opcode >> 15 & 31;
    case SHORT:
    case SHORT_BOTH:
        return 8 + (opcode >> 7 & 7);
    case OWN:
    case OWN_OTHER:
        return opcode >> 7 & 31;
    default:
        return operands == STACK ? 2 : 0;
    }
}

static unsigned second_register(enum operands operands, uint32_t opcode) {
    return operands == BOTH                             ? opcode >> 20 & 31
           : operands == SHORT_BOTH                     ? 8 + (opcode >> 2 & 7)
           : operands == OTHER || operands == OWN_OTHER ? opcode >> 2 & 31
                                                        : 0;
}

struct decoded lwc_decode(uint32_t address, uint32_t opcode) {
    const struct encoding *row = encodings;
    while ((opcode & row->mask) != row->bits)
        row++;
    const bool is_wide = (opcode & 3) == 3;
    struct decoded it = {.address = address,
                         .extensions = row->extensions,
                         .kind = row->kind,
                         .size = is_wide ? 4 : 2,
                         .base = first_register(row->operands, opcode)};
    it.awaited = (1u << it.base | 1u << second_register(row->operands, opcode)) & ~1u;
    if (it.kind == LOAD)
        it.loaded = row->operands == SHORT ? 8 + (opcode >> 2 & 7) : opcode >> 7 & 31;
    if (it.kind == LOAD || it.kind == STORE)
        it.access_bytes = is_wide ? 1 << (opcode >> 12 & 3) : 4;
    return it;
}
