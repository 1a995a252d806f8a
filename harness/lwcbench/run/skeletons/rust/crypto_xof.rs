//! $primitive, by calls to the library.
#![no_std]

pub fn crypto_xof(out: &mut [u8], m: &[u8]) {
    // TODO: fill out.
    todo!()
}
