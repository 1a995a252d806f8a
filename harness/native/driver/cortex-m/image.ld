/* lwc_flash_bytes, lwc_ram_bytes and lwc_stack_bytes come from platform.toml. The driver's buffers
 * lie beyond the part's RAM: they are the caller's, and do not count against the implementation. */
ENTRY(lwc_reset)

SECTIONS {
    .vectors 0 : { lwc_flash_start = .; KEEP(*(.vectors)) }

    /* First and aligned, so that a change to the driver moves nothing that is being timed. */
    .implementation ALIGN(256) : { *library.a:*(.text .text.*) *library.a:*(.rodata .rodata.*) }
    .runtime ALIGN(16) : { */memory.o(.text .text.*) *.a:*(.text .text.*) }
    .text ALIGN(256) : { *(.text .text.* .glue_7 .glue_7t .rodata .rodata.* .ARM.extab*) }
    .ARM.exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; }
    .init_array ALIGN(4) : {
        lwc_constructors_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        lwc_constructors_end = .;
    }
    lwc_code_end = ALIGN(64);
    lwc_data_image = lwc_code_end;

    lwc_stack_bottom = 0x20000000;
    lwc_stack_top = lwc_stack_bottom + lwc_stack_bytes;
    .data lwc_stack_top : AT(lwc_data_image) {
        lwc_data_start = .;
        */lwcbench/objects/*.o(.data .data.*)
        *lib[cg]_nano.a:*(.data .data.*)
        *(.data.lwc_support)
        lwc_statics_start = .;
        *(.data .data.*)
        . = ALIGN(4);
        lwc_data_end = .;
    }
    .bss (NOLOAD) : {
        EXCLUDE_FILE(*/lwcbench/objects/*.o *lib[cg]_nano.a:* *libstdc++_nano.a:*) *(.bss .bss.* COMMON)
        lwc_statics_end = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(8);
        lwc_bss_end = .;
    }
    lwc_heap_start = .;
    end = .;
    lwc_heap_end = lwc_stack_bottom + lwc_ram_bytes;

    lwc_arena = 0x20100000;
    .beyond_ram 0x201F0000 (NOLOAD) : { *(.beyond_ram) }
    lwc_operand_window = 0x201F1000;
    lwc_handler_stack_top = 0x20200000;

    /DISCARD/ : { *(.fini_array*) }
}

lwc_flash_end = lwc_data_image + SIZEOF(.data);
lwc_flash_needed = ABSOLUTE(lwc_data_image + SIZEOF(.data));
lwc_flash_room = lwc_flash_bytes;
lwc_ram_needed = ABSOLUTE(lwc_bss_end) - lwc_stack_top;
lwc_ram_room = lwc_ram_bytes - lwc_stack_bytes;
ASSERT(lwc_flash_needed <= lwc_flash_room, "the code does not fit in flash")
ASSERT(lwc_bss_end <= lwc_heap_end, "the static data does not fit in RAM")
