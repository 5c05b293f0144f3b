/* An ELF file that is open in libelf. One thread at a time may use it. */
#pragma once

#include "symbols/held-file.h"

#include <gelf.h>

typedef struct
{
  int fd;        /* -1 for a file in memory, and after strata_elf_stop_reading() */
  GBytes *image; /* for a file that is in memory */
  Elf *elf;
  gboolean is_whole;
} StrataElf;

/* These give NULL if it cannot be read or is no ELF file. */
StrataElf *strata_elf_open (const StrataHeldFile *file);
StrataElf *strata_elf_open_path (const char *path);
StrataElf *strata_elf_new_from_bytes (GBytes *image);
/* Closes the descriptor. What has been read stays valid, but nothing more can be read. */
void strata_elf_stop_reading (StrataElf *self);
void strata_elf_free (StrataElf *self);

/* Both give hexadecimal digits. The first gives NULL if the file has no build id. */
char *strata_elf_dup_build_id (StrataElf *self);
char *strata_elf_format_build_id (const void *bytes, gsize length);
/* Returns NULL if the section is absent or has no content, or if @self is NULL. */
Elf_Scn *strata_elf_find_section (StrataElf *self, const char *name, GElf_Shdr *header);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataElf, strata_elf_free)
