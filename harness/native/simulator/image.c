#include "image.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

static bool read_at(FILE *file, long offset, void *into, size_t bytes) {
    return fseek(file, offset, SEEK_SET) == 0 && fread(into, 1, bytes, file) == bytes;
}

static bool read_section(FILE *file, const Elf32_Ehdr *header, unsigned index, Elf32_Shdr *into) {
    return read_at(file, header->e_shoff + (long)index * header->e_shentsize, into, sizeof *into);
}

static bool load_section(struct image *image, FILE *file, const Elf32_Shdr *section,
                         const char *name, const struct machine *machine) {
    bool is_data = section->sh_addr >= machine->data_origin;
    struct span span = {section->sh_addr - (is_data ? machine->data_origin : 0), section->sh_size};
    if ((uint64_t)span.start + span.bytes > (is_data ? SPACE_BYTES : MOST_CODE_BYTES))
        return false;

    if (section->sh_flags & SHF_EXECINSTR)
        memset(image->is_code + span.start, true, span.bytes);
    if (is_data)
        memset(image->permissions + span.start,
               section->sh_flags & SHF_WRITE ? READABLE | WRITABLE : READABLE, span.bytes);
    if (strcmp(name, ".arena") == 0)
        image->arena = span;
    if (strcmp(name, ".heap") == 0)
        image->heap = span;
    if (strcmp(name, ".stack") == 0)
        image->stack = span;
    if (strcmp(name, ".variables") == 0 || strcmp(name, ".zeroed") == 0) {
        image->statics.start = image->statics.bytes ? image->statics.start : span.start;
        image->statics.bytes = span.start + span.bytes - image->statics.start;
    }

    uint8_t *place = (is_data ? machine->data : machine->code) + span.start;
    memset(place, 0, span.bytes);
    return section->sh_type == SHT_NOBITS || read_at(file, section->sh_offset, place, span.bytes);
}

static bool load_sections(struct image *image, FILE *file, const struct machine *machine) {
    Elf32_Ehdr header;
    Elf32_Shdr names, section;
    if (!read_at(file, 0, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) ||
        !read_section(file, &header, header.e_shstrndx, &names))
        return false;
    image->entry = header.e_entry;
    for (unsigned index = 0; index < header.e_shnum; index++) {
        if (!read_section(file, &header, index, &section))
            return false;
        char name[12] = "";
        read_at(file, (long)names.sh_offset + section.sh_name, name, sizeof name - 1);
        /* An assembler gives `.section .noinit` no flags, and it may be all that .zeroed holds. */
        if (strcmp(name, ".zeroed") == 0)
            section.sh_flags |= SHF_ALLOC | SHF_WRITE;
        if (section.sh_flags & SHF_ALLOC && !load_section(image, file, &section, name, machine))
            return false;
    }
    return true;
}

bool image_load(struct image *image, const char *path, const struct machine *machine) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool is_loaded = load_sections(image, file, machine);
    fclose(file);
    /* Linkers differ in the flags that they give to a section which has no input. */
    memset(image->permissions + image->heap.start, READABLE | WRITABLE, image->heap.bytes);
    memset(image->permissions + image->stack.start, READABLE | WRITABLE, image->stack.bytes);
    return is_loaded;
}
