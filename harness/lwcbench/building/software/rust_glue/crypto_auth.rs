// The C interface, over one of slices.
mod lwc_glue {
    extern crate core;

    // A slice may not be null, even an empty one.
    unsafe fn input<'a>(start: *const u8, length: u64) -> &'a [u8] {
        if length == 0 { &[] } else { core::slice::from_raw_parts(start, length as usize) }
    }

    #[$export]
    unsafe extern "C" fn crypto_auth(out: *mut u8, m: *const u8, mlen: u64, k: *const u8) -> i32 {
        // The output may lie over an input, which a slice may not.
        let mut tag = [0; $digest];
        super::crypto_auth(&mut tag, input(m, mlen), &*(k as *const [u8; $key]));
        *(out as *mut [u8; $digest]) = tag;
        0
    }

    #[$export]
    unsafe extern "C" fn crypto_auth_verify(
        h: *const u8, m: *const u8, mlen: u64, k: *const u8,
    ) -> i32 {
        let (tag, key) = (&*(h as *const [u8; $digest]), &*(k as *const [u8; $key]));
        super::crypto_auth_verify(tag, input(m, mlen), key) as i32
    }
}
