// For a crate without std: a panic is a crash.
mod lwc_panic {
    extern crate core;

    $extern "C" {
        fn abort() -> !;
    }

    #[panic_handler]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        unsafe { abort() }
    }

    // The prebuilt core names it, although nothing unwinds.
    #[$export]
    extern "C" fn rust_eh_personality() {}
}
