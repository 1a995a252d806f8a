/* From bytes to shares and back. All of this is in the clear, so share a key once, in a safe place.
 */
#include "interleave.h"
#include "shares.h"

void ascon_share_zeros(ascon_word *words, size_t count) {
    enum { AT_ONCE = 8 };
    uint32_t masks[AT_ONCE * (ASCON_SHARES - 1)];
    while (count > 0) {
        const size_t now = count < AT_ONCE ? count : AT_ONCE;
        const uint32_t *mask = masks;
        randombytes((unsigned char *)masks, now * (ASCON_SHARES - 1) * sizeof *masks);
        for (const ascon_word *end = words + now; words < end; words++) {
            uint32_t first = 0;
            for (unsigned i = 1; i < ASCON_SHARES; i++)
                first ^= ascon_turn_right(words->shares[i] = *mask++, ASCON_TURN * i);
            words->shares[0] = first;
        }
        count -= now;
    }
}

static void share(ascon_word *words, const uint8_t *bytes, size_t length) {
    ascon_share_zeros(words, ascon_words_of(length));
    for (size_t at = 0; at < length; at += 8, words += 2) {
        uint64_t lane = 0;
        if (length - at >= 8)
            lane = load64_le(bytes + at);
        else
            for (size_t i = length; i > at; i--)
                lane = lane << 8 | bytes[i - 1];
        lane = ascon_encode(lane);
        words[0].shares[0] ^= (uint32_t)lane;
        words[1].shares[0] ^= (uint32_t)(lane >> 32);
    }
}

static void combine(uint8_t *bytes, const ascon_word *words, size_t length) {
    for (size_t at = 0; at < length; at += 8, words += 2) {
        uint32_t even = 0, odd = 0;
        for (unsigned i = 0; i < ASCON_SHARES; i++) {
            even ^= ascon_turn_right(words[0].shares[i], ASCON_TURN * i);
            odd ^= ascon_turn_right(words[1].shares[i], ASCON_TURN * i);
        }
        uint64_t lane = ascon_decode((uint64_t)odd << 32 | even);
        if (length - at >= 8)
            store64_le(bytes + at, lane);
        else
            for (size_t i = at; i < length; i++, lane >>= 8)
                bytes[i] = (uint8_t)lane;
    }
}

void generate_shares_encrypt(const unsigned char *m, mask_m_uint32_t *ms, unsigned long long mlen,
                             const unsigned char *ad, mask_ad_uint32_t *ads,
                             unsigned long long adlen, const unsigned char *npub,
                             mask_npub_uint32_t *npubs, const unsigned char *k,
                             mask_key_uint32_t *ks) {
    share(ks, k, CRYPTO_KEYBYTES);
    share(npubs, npub, CRYPTO_NPUBBYTES);
    share(ads, ad, (size_t)adlen);
    share(ms, m, (size_t)mlen);
}

void generate_shares_decrypt(const unsigned char *c, mask_c_uint32_t *cs, unsigned long long clen,
                             const unsigned char *ad, mask_ad_uint32_t *ads,
                             unsigned long long adlen, const unsigned char *npub,
                             mask_npub_uint32_t *npubs, const unsigned char *k,
                             mask_key_uint32_t *ks) {
    if (clen < CRYPTO_ABYTES)
        return;
    const size_t length = (size_t)clen - CRYPTO_ABYTES;
    generate_shares_encrypt(c, cs, length, ad, ads, adlen, npub, npubs, k, ks);
    share(cs + ascon_words_of(length), c + length, CRYPTO_ABYTES);
}

void combine_shares_encrypt(const mask_c_uint32_t *cs, unsigned char *c, unsigned long long clen) {
    const size_t length = (size_t)clen - CRYPTO_ABYTES;
    combine(c, cs, length);
    combine(c + length, cs + ascon_words_of(length), CRYPTO_ABYTES);
}

void combine_shares_decrypt(const mask_m_uint32_t *ms, unsigned char *m, unsigned long long mlen) {
    combine(m, ms, (size_t)mlen);
}
