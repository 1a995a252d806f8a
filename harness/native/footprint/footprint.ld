/* Sorts what the entry points can reach by whose it is, for lwcbench/measure/footprint.py to add
 * up. The implementation is library.a and any other archive is the toolchain's. What no rule names
 * (sections with names of their own, the output of link-time optimisation) is the implementation's. */
ENTRY(lwc_binding)
EXTERN(lwc_binding)
/* C++ names it to register a destructor. It is hidden, so it cannot be left unresolved. */
PROVIDE(__dso_handle = 0);

SECTIONS {
    /* Within reach of 16-bit addresses, and else where the code runs: an address decides the length
     * of the RISC-V instructions that load it. */
    . = 0x1000 + (DEFINED(lwc_flash_start) ? lwc_flash_start : 0);
    .ignored : { *(.rodata.lwc_*binding .data.rel.ro*.lwc_*binding) }
    .ignored.generator : { */library.a:supercop-randombytes.o(.text* .rodata* .srodata*) }
    .ignored.masks : { */library.a:supercop-randombytes.o(.data*) }
    .ignored.thread : { */library.a:supercop-randombytes.o(.tdata*) }
    .ignored.notes : { *(.note .note.*) }
    .unwind : { *(.eh_frame .gcc_except_table* .ARM.extab*) }
    .unwind.header : { *(.eh_frame_hdr) }
    .unwind.index : { *(.ARM.exidx*) }

    .own.code : { */library.a:*(.text .text.* .progmem*) }
    .own.tables : { */library.a:*(.rodata .rodata.* .srodata*) }
    .library.code : { */memory.o(.text .text.*) *.a:*(.text .text.* .rodata .rodata.* .srodata* .progmem*) }

    /* Writable only until the loader has filled in their addresses. */
    .own.constant : { *(.data.rel.ro*) }
    .constructors.constant : { KEEP(*(.init_array*)) }

    .own.data : { */library.a:*(.data .data.* .sdata*) }
    .library.data : { *.a:*(.data .data.* .sdata*) }
    .ignored.copies : { *(.dynbss) }
    .own.zeroed : { */library.a:*(.bss .bss.* .sbss* .noinit* COMMON) }
    .library.zeroed : { *.a:*(.bss .bss.* .sbss* COMMON) }

    /DISCARD/ : { *(.fini_array*) }
}
