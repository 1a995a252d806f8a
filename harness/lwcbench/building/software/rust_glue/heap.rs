// For a crate with alloc but without std: the heap is C's, whose use the driver counts.
mod lwc_heap {
    extern crate core;
    use self::core::alloc::{GlobalAlloc, Layout};

    $extern "C" {
        fn aligned_alloc(alignment: usize, size: usize) -> *mut u8;
        fn malloc(size: usize) -> *mut u8;
        fn free(block: *mut u8);
    }

    struct Heap;

    unsafe impl GlobalAlloc for Heap {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            let size = layout.pad_to_align().size();
            if layout.align() <= 8 { malloc(size) } else { aligned_alloc(layout.align(), size) }
        }

        unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
            free(block)
        }
    }

    #[global_allocator]
    static HEAP: Heap = Heap;
}
