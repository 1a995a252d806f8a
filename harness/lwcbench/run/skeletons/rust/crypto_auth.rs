//! $primitive, by calls to the library.
#![no_std]

pub fn crypto_auth(out: &mut [u8; $digest], m: &[u8], k: &[u8; $key]) {
    // TODO: write the tag to out.
    todo!()
}

pub fn crypto_auth_verify(h: &[u8; $digest], m: &[u8], k: &[u8; $key]) -> isize {
    // TODO: return 0 if h is the right tag, or else -1.
    todo!()
}
