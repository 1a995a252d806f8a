// The C interface, over one of slices.
mod lwc_glue {
    extern crate core;

    // A slice may not be null, even an empty one.
    unsafe fn input<'a>(start: *const u8, length: u64) -> &'a [u8] {
        if length == 0 { &[] } else { core::slice::from_raw_parts(start, length as usize) }
    }

    #[$export]
    unsafe extern "C" fn crypto_cxof(
        out: *mut u8, outlen: u64, m: *const u8, mlen: u64, cs: *const u8, cslen: u64,
    ) -> i32 {
        let out = if outlen == 0 { core::ptr::NonNull::dangling().as_ptr() } else { out };
        let out = core::slice::from_raw_parts_mut(out, outlen as usize);
        super::crypto_cxof(out, input(m, mlen), input(cs, cslen));
        0
    }
}
