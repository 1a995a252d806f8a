//! $primitive, by calls to the library.
#![no_std]

pub fn crypto_aead_encrypt(
    c: &mut [u8], m: &[u8], ad: &[u8], nsec: &[u8; $nsec], npub: &[u8; $nonce], k: &[u8; $key],
) -> usize {
    // TODO: write the ciphertext and the tag to c, and return their length.
    todo!()
}

pub fn crypto_aead_decrypt(
    m: &mut [u8], nsec: &mut [u8; $nsec], c: &[u8], ad: &[u8], npub: &[u8; $nonce], k: &[u8; $key],
) -> (usize, isize) {
    let Some(mlen) = c.len().checked_sub($expansion) else { return (0, -1) };
    // TODO: write the message to m[..mlen] and return (mlen, 0), or (0, -1) for a forgery.
    todo!()
}
