// The C interface, over SUPERCOP's interface for Rust.
mod lwc_glue {
    extern crate core;

    // A slice may not be null, even an empty one.
    unsafe fn input<'a>(start: *const u8, length: u64) -> &'a [u8] {
        if length == 0 { &[] } else { core::slice::from_raw_parts(start, length as usize) }
    }

    unsafe fn output<'a>(start: *mut u8, length: u64) -> &'a mut [u8] {
        if length == 0 { &mut [] } else { core::slice::from_raw_parts_mut(start, length as usize) }
    }

    #[$export]
    unsafe extern "C" fn crypto_aead_encrypt(
        c: *mut u8, clen: *mut u64, m: *const u8, mlen: u64, ad: *const u8, adlen: u64,
        nsec: *const u8, npub: *const u8, k: *const u8,
    ) -> i32 {
        *clen = super::crypto_aead_encrypt(
            output(c, mlen + $expansion),
            input(m, mlen),
            input(ad, adlen),
            &*(input(nsec, $nsec).as_ptr() as *const [u8; $nsec]),
            &*(input(npub, $nonce).as_ptr() as *const [u8; $nonce]),
            &*(input(k, $key).as_ptr() as *const [u8; $key]),
        ) as u64;
        0
    }

    #[$export]
    unsafe extern "C" fn crypto_aead_decrypt(
        m: *mut u8, mlen: *mut u64, nsec: *mut u8, c: *const u8, clen: u64, ad: *const u8,
        adlen: u64, npub: *const u8, k: *const u8,
    ) -> i32 {
        let (length, code) = super::crypto_aead_decrypt(
            output(m, clen),
            &mut *(output(nsec, $nsec).as_mut_ptr() as *mut [u8; $nsec]),
            input(c, clen),
            input(ad, adlen),
            &*(input(npub, $nonce).as_ptr() as *const [u8; $nonce]),
            &*(input(k, $key).as_ptr() as *const [u8; $key]),
        );
        *mlen = length as u64;
        code as i32
    }
}
