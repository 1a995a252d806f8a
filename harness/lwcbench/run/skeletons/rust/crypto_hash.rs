//! $primitive, by calls to the library.
#![no_std]

pub fn crypto_hash(out: &mut [u8; $digest], m: &[u8]) {
    // TODO: write the digest to out.
    todo!()
}
