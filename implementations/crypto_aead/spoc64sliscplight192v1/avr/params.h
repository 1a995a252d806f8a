/* SpoC-64, over sLiSCP-light-192. */
#define SLISCP_WORD_BITS 48
