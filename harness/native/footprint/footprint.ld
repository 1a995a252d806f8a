/* Sorts what the entry points can reach by whose it is, for lwcbench/measure/footprint.py to add
 * up. The implementation is library.a and any other archive is the toolchain's. What no rule names
 * (sections with names of their own, the output of link-time optimisation) is the implementation's. */
ENTRY(lwc_binding)
EXTERN(lwc_binding)
/* C++ names it to register a destructor. It is hidden, so it cannot be left unresolved. */
PROVIDE(__dso_handle = 0);

SECTIONS {
    . = 0x1000; /* within reach of 16-bit addresses */
    .ignored : { *(.rodata.lwc_*binding .data.rel.ro*.lwc_*binding) }
    .ignored.notes : { *(.note .note.*) }
    .unwind : { *(.eh_frame .gcc_except_table* .ARM.extab*) }
    .unwind.header : { *(.eh_frame_hdr) }
    .unwind.index : { *(.ARM.exidx*) }

    .own.code : { */library.a:*(.text .text.* .progmem*) }
    .own.tables : { */library.a:*(.rodata .rodata.*) }
    .library.code : { */memory.o(.text .text.*) *.a:*(.text .text.* .rodata .rodata.* .progmem*) }

    /* Writable only until the loader has filled in their addresses. */
    .own.constant : { *(.data.rel.ro*) }
    .constructors.constant : { KEEP(*(.init_array*)) }

    .own.data : { */library.a:*(.data .data.*) }
    .library.data : { *.a:*(.data .data.*) }
    .ignored.copies : { *(.dynbss) }
    .own.zeroed : { */library.a:*(.bss .bss.* COMMON) }
    .library.zeroed : { *.a:*(.bss .bss.* COMMON) }

    /DISCARD/ : { *(.fini_array*) }
}
