// The C interface, over SUPERCOP's interface for Rust.
mod lwc_glue {
    extern crate core;

    #[$export]
    unsafe extern "C" fn crypto_hash(out: *mut u8, m: *const u8, mlen: u64) -> i32 {
        // A slice may not be null, even an empty one, nor overlap the output.
        let m = if mlen == 0 { &[] } else { core::slice::from_raw_parts(m, mlen as usize) };
        let mut digest = [0; $digest];
        super::crypto_hash(&mut digest, m);
        *(out as *mut [u8; $digest]) = digest;
        0
    }
}
