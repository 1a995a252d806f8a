//! $primitive, by calls to the library.
#![no_std]

pub fn crypto_cxof(out: &mut [u8], m: &[u8], cs: &[u8]) {
    // TODO: fill out.
    todo!()
}
