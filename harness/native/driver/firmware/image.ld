/* lwcbench/targets/firmware/memory.py gives the places and sizes of the memories. The driver's buffers lie
 * beyond the part's RAM: they are the caller's, and do not count against the implementation. */
ENTRY(lwc_reset)
EXTERN(lwc_clear_and_restart) /* on a board, only the debugger goes there */

SECTIONS {
    .vectors lwc_flash_start : { KEEP(*(.vectors)) }

    /* First and aligned, so that a change to the driver moves nothing that is being timed. */
    .implementation ALIGN(256) : {
        *library.a:*(.text .text.*)
        *library.a:*(.rodata .rodata.* .srodata .srodata.*)
    }
    .runtime ALIGN(16) : { */memory.o(.text .text.*) *.a:*(.text .text.*) }
    .text ALIGN(256) : {
        *(.text .text.* .glue_7 .glue_7t .rodata .rodata.* .srodata .srodata.* .ARM.extab*)
    }
    .ARM.exidx : { __exidx_start = .; *(.ARM.exidx*) __exidx_end = .; }
    .eh_frame : { *(.eh_frame .gcc_except_table*) }
    .init_array ALIGN(4) : {
        lwc_constructors_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
        lwc_constructors_end = .;
    }
    lwc_code_end = ALIGN(64);
    lwc_data_image = lwc_code_end;

    lwc_stack_bottom = lwc_ram_start;
    lwc_stack_top = lwc_stack_bottom + lwc_stack_bytes;
    /* There is one thread. Its variables come first, outside those that are watched as shared. */
    .tdata lwc_stack_top : AT(lwc_data_image) { *(.tdata .tdata.*) }
    .tbss (NOLOAD) : { *(.tbss .tbss.*) }
    lwc_data_start = lwc_stack_top;
    lwc_thread_bytes = SIZEOF(.tbss) ? ADDR(.tbss) + SIZEOF(.tbss) - lwc_stack_top : SIZEOF(.tdata);
    lwc_thread_room = ALIGN(lwc_thread_bytes, 64);
    .data lwc_stack_top + lwc_thread_room : AT(lwc_data_image + lwc_thread_room) {
        */lwcbench/objects/*.o(.data .data.* .sdata .sdata.*)
        *lib[cg]_nano.a:*(.data .data.*)
        */libc.a:*(.data .data.* .sdata .sdata.*)
        *(.data.lwc_support)
        lwc_statics_start = .;
        *(.data .data.* .sdata .sdata.*)
        . = ALIGN(4);
        lwc_data_end = .;
    }
    .bss (NOLOAD) : {
        EXCLUDE_FILE(*/lwcbench/objects/*.o *lib[cg]_nano.a:* *libstdc++_nano.a:* */libc.a:*)
            *(.bss .bss.* .sbss .sbss.* COMMON)
        lwc_statics_end = .;
        *(.bss .bss.* .sbss .sbss.* COMMON)
        . = ALIGN(8);
        lwc_bss_end = .;
    }
    lwc_heap_start = .;
    end = .;
    lwc_heap_end = lwc_stack_bottom + lwc_ram_bytes;

    .beyond_ram lwc_spare_start (NOLOAD) : { *(.beyond_ram) }

    /DISCARD/ : { *(.fini_array*) }
}

lwc_flash_end = lwc_data_image + ABSOLUTE(lwc_data_end) - ABSOLUTE(lwc_data_start);
lwc_flash_needed = ABSOLUTE(lwc_flash_end) - lwc_flash_start;
lwc_flash_room = lwc_flash_bytes;
lwc_ram_needed = ABSOLUTE(lwc_bss_end) - lwc_stack_top;
lwc_ram_room = lwc_ram_bytes - lwc_stack_bytes;
ASSERT(lwc_flash_needed <= lwc_flash_room, "the code does not fit in flash")
ASSERT(lwc_bss_end <= lwc_heap_end, "the static data does not fit in RAM")
