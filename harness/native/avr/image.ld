/* lwc_flash_bytes and lwc_ram_bytes come from platform.toml, and are for the implementation and the
 * libraries. The driver (objects from lwcbench's own cache), its stack and its buffers lie beyond
 * them. native/simulator/image.h says what the sections' names mean. */
ENTRY(lwc_reset)

SECTIONS {
    .text 0x100 : { */lwcbench/objects/*.o(.progmem*) . = ALIGN(2); */lwcbench/objects/*.o(.text*) }
    .implementation : { *(.progmem* .jumptables*) . = ALIGN(2); *(.trampolines* .text .text.*) }

    .stack 0x800200 (NOLOAD) : { . += lwc_ram_bytes + 8192; lwc_stack_top = .; }
    .arena ALIGN(256) + 256 (NOLOAD) : { *(.bss.lwc_arena) }
    .driver ALIGN(256) + 256 : {
        lwc_constructors_start = .;
        KEEP(*(.ctors))
        lwc_constructors_end = .;
        */lwcbench/objects/*.o(.rodata* .data* .bss* COMMON)
        *(.rodata.lwc_*binding .data.lwc_support)
    }
    /* C reads constants through the same pointers as variables, so they are copied to RAM. */
    lwc_ram_start = ALIGN(256) + 256;
    .constants lwc_ram_start : { *(.rodata .rodata.*) }
    /* An empty section does not move the address on, so each must say where RAM begins. */
    .variables MAX(., lwc_ram_start) : { *(.data .data.*) }
    .zeroed MAX(., lwc_ram_start) (NOLOAD) : { *(.bss .bss.* .noinit* COMMON) }
    .heap MAX(., lwc_ram_start) (NOLOAD) : {
        lwc_heap_start = .;
        . += lwc_ram_bytes - MIN(lwc_ram_bytes, ABSOLUTE(.) - ABSOLUTE(lwc_ram_start));
    }

    /DISCARD/ : { *(.dtors .init[0-9] .fini[0-9]) }
}

lwc_flash_needed = SIZEOF(.implementation) + SIZEOF(.constants) + SIZEOF(.variables);
lwc_flash_room = lwc_flash_bytes;
lwc_ram_needed = SIZEOF(.constants) + SIZEOF(.variables) + SIZEOF(.zeroed);
lwc_ram_room = lwc_ram_bytes;
ASSERT(lwc_flash_needed <= lwc_flash_room, "the code does not fit in flash")
ASSERT(lwc_ram_needed <= lwc_ram_room, "the static data does not fit in RAM")
