/* AEZ-core in batches: calls of E that do not depend on each other go to AES together.
 * aez_ref.c has the same steps one at a time, under the same names. */
#include "aez_parts.h"

/* Consecutive pairs, on their way from M M' through W X and Y Z to C C'. */
typedef struct {
    size_t position, count;
    aes_block left[AES_BATCH_BLOCKS], right[AES_BATCH_BLOCKS];
    aes_block offsets_1_i[AES_BATCH_BLOCKS], offsets_0_0[AES_BATCH_BLOCKS];
    aez_tweak next_1_i;
} pair_batch;

static aes_block offset_at(const aez_key *key, ptrdiff_t j, unsigned i) {
    const aez_tweak tweak = aez_tweak_at(key, j, i);
    return aez_offset(&tweak);
}

static void add_blocks(aes_block to[], const aes_block from[], size_t count) {
    for (size_t k = 0; k < count; k++)
        to[k] = aes_block_xor(to[k], from[k]);
}

static aes_block accumulate(aes_block sum, const aes_block blocks[], size_t count) {
    for (size_t k = 0; k < count; k++)
        sum = aes_block_xor(sum, blocks[k]);
    return sum;
}

static void take_offsets(aes_block *restrict offsets, size_t count, aez_tweak *restrict next) {
    for (size_t k = 0; k < count; k++, aez_step(next))
        offsets[k] = aez_offset(next);
}

static void rewind_batch(pair_batch *batch, const aez_key *key) {
    const aes_block offset_0_0 = offset_at(key, 0, 0);
    for (size_t k = 0; k < AES_BATCH_BLOCKS; k++)
        batch->offsets_0_0[k] = offset_0_0;
    batch->next_1_i = aez_tweak_at(key, 1, 1);
    batch->position = batch->count = 0;
}

/* Moves on to the next pairs before byte `end`. Returns 0 if there are none. */
static int next_batch(pair_batch *batch, size_t end) {
    batch->position += batch->count * AEZ_PAIR_BYTES;
    const size_t remaining = (end - batch->position) / AEZ_PAIR_BYTES;
    batch->count = remaining < AES_BATCH_BLOCKS ? remaining : AES_BATCH_BLOCKS;
    take_offsets(batch->offsets_1_i, batch->count, &batch->next_1_i);
    return batch->count > 0;
}

static int lies_within(const pair_batch *batch, size_t length) {
    return batch->position + batch->count * AEZ_PAIR_BYTES <= length;
}

static void load_pairs(pair_batch *batch, const uint8_t *buffer) {
    const uint8_t *pair = buffer + batch->position;
    for (size_t k = 0; k < batch->count; k++, pair += AEZ_PAIR_BYTES) {
        batch->left[k] = aes_block_load(pair);
        batch->right[k] = aes_block_load(pair + AES_BLOCK_BYTES);
    }
}

static void read_pairs(pair_batch *batch, const aez_text *text) {
    if (lies_within(batch, text->in_length)) {
        load_pairs(batch, text->in);
        return;
    }
    for (size_t k = 0, at = batch->position; k < batch->count; k++, at += AEZ_PAIR_BYTES) {
        batch->left[k] = aez_read(text, at, AES_BLOCK_BYTES);
        batch->right[k] = aez_read(text, at + AES_BLOCK_BYTES, AES_BLOCK_BYTES);
    }
}

static void write_pairs(aez_text *text, const pair_batch *batch, const aes_block first[],
                        const aes_block second[]) {
    if (lies_within(batch, text->out_length)) {
        uint8_t *pair = text->out + batch->position;
        for (size_t k = 0; k < batch->count; k++, pair += AEZ_PAIR_BYTES) {
            aes_block_store(pair, first[k]);
            aes_block_store(pair + AES_BLOCK_BYTES, second[k]);
        }
        return;
    }
    for (size_t k = 0, at = batch->position; k < batch->count; k++, at += AEZ_PAIR_BYTES) {
        aez_write(text, at, AES_BLOCK_BYTES, first[k]);
        aez_write(text, at + AES_BLOCK_BYTES, AES_BLOCK_BYTES, second[k]);
    }
}

/* One Feistel round: to[k] += E(j, i, from[k]), for j = 0 or 1. */
static void add_e(const aez_key *key, ptrdiff_t j, const aes_block offsets[], aes_block to[],
                  const aes_block from[], size_t count) {
    aes_block e[AES_BATCH_BLOCKS];
    for (size_t k = 0; k < count; k++)
        e[k] = aes_block_xor(from[k], offsets[k]);
    aes_full_rounds(e, count, aez_four_round_keys(key, j), 4);
    add_blocks(to, e, count);
}

/* Leaves W in batch->left and X in batch->right. */
static void start_pairs(const aez_key *key, const aez_text *text, pair_batch *batch) {
    read_pairs(batch, text);
    add_e(key, 1, batch->offsets_1_i, batch->left, batch->right, batch->count);
    add_e(key, 0, batch->offsets_0_0, batch->right, batch->left, batch->count);
}

/* Returns X_1 + ... + X_m, and parks W and X in the output where they fit. They do unless a
 * decryption's expansion is over 32 bytes. */
static aes_block first_pass(const aez_key *key, aez_text *text, size_t end) {
    aes_block sum = aes_block_zero();
    pair_batch batch;
    rewind_batch(&batch, key);
    while (next_batch(&batch, end)) {
        start_pairs(key, text, &batch);
        sum = accumulate(sum, batch.right, batch.count);
        if (lies_within(&batch, text->out_length))
            write_pairs(text, &batch, batch.left, batch.right);
    }
    return sum;
}

/* Turns W X into Y Z by adding E(2, i, S) to both. */
static void add_masks(const aez_key *key, pair_batch *batch, aez_tweak *next_2_i, aes_block S) {
    aes_block masks[AES_BATCH_BLOCKS];
    take_offsets(masks, batch->count, next_2_i);
    for (size_t k = 0; k < batch->count; k++)
        masks[k] = aes_block_xor(masks[k], S);
    aes_full_rounds(masks, batch->count, aez_four_round_keys(key, 2), 4);
    add_blocks(batch->left, masks, batch->count);
    add_blocks(batch->right, masks, batch->count);
}

/* Writes the pairs and returns Y_1 + ... + Y_m. */
static aes_block second_pass(const aez_key *key, aez_text *text, size_t end, aes_block S) {
    aes_block sum = aes_block_zero();
    aez_tweak next_2_i = aez_tweak_at(key, 2, 1);
    pair_batch batch;
    rewind_batch(&batch, key);
    while (next_batch(&batch, end)) {
        if (lies_within(&batch, text->out_length))
            load_pairs(&batch, text->out);
        else
            start_pairs(key, text, &batch);
        add_masks(key, &batch, &next_2_i, S);
        sum = accumulate(sum, batch.left, batch.count);
        add_e(key, 0, batch.offsets_0_0, batch.left, batch.right, batch.count); /* C' */
        add_e(key, 1, batch.offsets_1_i, batch.right, batch.left, batch.count); /* C */
        write_pairs(text, &batch, batch.right, batch.left);
    }
    return sum;
}

/* The blocks after the pairs, without x: the last block, and the ragged piece u v. */
enum { Y, U, V, TAIL_BLOCKS };

/* How many of y, u and v take part when the ragged piece has d bytes. At d = 16, an empty v does.
 */
static size_t tail_count(size_t d) {
    return d == 0 ? 1 : d < AES_BLOCK_BYTES ? 2 : 3;
}

/* Replaces y, u and v by E(j, i, y), E(j, 4, u) and E(j, 5, v). */
static void e_on_tail(const aez_key *key, ptrdiff_t j, unsigned i, aes_block tail[TAIL_BLOCKS],
                      size_t count) {
    aes_block offsets[TAIL_BLOCKS];
    for (unsigned k = 0; k < count; k++)
        offsets[k] = offset_at(key, j, k == Y ? i : k == U ? 4 : 5);
    aez_e_many(key, j, offsets, tail, count);
}

/* E(0, i, y) plus what the ragged piece adds to a checksum. */
static aes_block tail_sum(const aez_key *key, unsigned i, const aes_block tail[TAIL_BLOCKS],
                          size_t d) {
    const size_t count = tail_count(d);
    aes_block terms[TAIL_BLOCKS] = {tail[Y], tail[U], tail[V]};
    if (d > 0)
        terms[count - 1] = aez_pad(terms[count - 1], d % AES_BLOCK_BYTES);
    e_on_tail(key, 0, i, terms, count);
    return accumulate(aes_block_zero(), terms, count);
}

void aez_core(const aez_key *key, aes_block delta, aez_text *text, aez_direction direction) {
    const unsigned p = direction == AEZ_ENCIPHER ? 1 : 2, q = 3 - p;
    const size_t d = text->length % AEZ_PAIR_BYTES;
    const size_t u_length = aez_block_part(d), v_length = d - u_length;
    const size_t y = text->length - AES_BLOCK_BYTES, x = y - AES_BLOCK_BYTES;
    const size_t u = x - d, v = u + u_length;
    const aes_block M[TAIL_BLOCKS] = {aez_read(text, y, AES_BLOCK_BYTES),
                                      aez_read(text, u, u_length), aez_read(text, v, v_length)};

    aes_block Sx = aes_block_xor(aez_read(text, x, AES_BLOCK_BYTES), delta);
    Sx = aes_block_xor(Sx, tail_sum(key, p, M, d));
    if (u > 0)
        Sx = aes_block_xor(Sx, first_pass(key, text, u));
    const aes_block Sy = aes_block_xor(M[Y], aez_e(key, -1, p, Sx));
    const aes_block S = aes_block_xor(Sx, Sy);

    aes_block C[TAIL_BLOCKS] = {Sy, S, S};
    e_on_tail(key, -1, q, C, tail_count(d));
    add_blocks(C, (aes_block[]){Sx, M[U], M[V]}, TAIL_BLOCKS);
    aez_write(text, y, AES_BLOCK_BYTES, C[Y]);

    /* If block y holds all the zeros, the verdict is in and a forgery needs no second pass. With a
     * longer expansion, stopping here would tell a forger that part of the zeros was right. */
    if (text->out_length >= y && text->excess != 0)
        return;

    aes_block Cx = aes_block_xor(aes_block_xor(Sy, delta), tail_sum(key, q, C, d));
    if (u > 0)
        Cx = aes_block_xor(Cx, second_pass(key, text, u, S));
    aez_write(text, u, u_length, C[U]);
    aez_write(text, v, v_length, C[V]);
    aez_write(text, x, AES_BLOCK_BYTES, Cx);
}
