/* lwc_flash_bytes and lwc_ram_bytes come from platform.toml, and are for the implementation and the
 * libraries. The driver (objects from lwcbench's own cache), its stack and its buffers share the
 * 64 KiB of addresses with them. native/simulator/image.h says what the sections' names mean. */
ENTRY(lwc_reset)

SECTIONS {
    .stack 0x200 (NOLOAD) : { . += lwc_ram_bytes + 2560; lwc_stack_top = .; }
    .arena ALIGN(64) + 64 (NOLOAD) : { *(.bss.lwc_arena) }
    .driver ALIGN(64) + 64 : {
        lwc_constructors_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array .ctors))
        lwc_constructors_end = .;
        */lwcbench/objects/*.o(.data* .bss* COMMON)
        *(.data.lwc_support)
    }
    .text : { */lwcbench/objects/*.o(.text* .rodata*) *(.rodata.lwc_*binding) }

    .variables ALIGN(64) : { lwc_ram_start = .; *(.data .data.*) }
    .zeroed (NOLOAD) : { *(.bss .bss.* COMMON) . = ALIGN(2); }
    .heap (NOLOAD) : { lwc_heap_start = .; . = MAX(., lwc_ram_start + lwc_ram_bytes); }
    .implementation ALIGN(64) : { *(.text .text.*) *(.rodata .rodata.*) }

    /DISCARD/ : { *(.fini_array* .dtors) }
}

lwc_flash_needed = SIZEOF(.implementation) + SIZEOF(.variables);
lwc_flash_room = lwc_flash_bytes;
lwc_ram_needed = SIZEOF(.variables) + SIZEOF(.zeroed);
lwc_ram_room = lwc_ram_bytes;
ASSERT(lwc_flash_needed <= lwc_flash_room, "the code does not fit in flash")
ASSERT(lwc_ram_needed <= lwc_ram_room, "the static data does not fit in RAM")
