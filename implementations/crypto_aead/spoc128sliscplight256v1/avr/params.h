/* SpoC-128, over sLiSCP-light-256. */
#define SLISCP_WORD_BITS 64
