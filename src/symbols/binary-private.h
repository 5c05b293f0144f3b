/* What the files of this folder share about a binary. Everything here but the first group of fields needs its lock,
 * because elfutils reads on demand and is not thread-safe. */
#pragma once

#include "symbols/binary.h"

#include <gelf.h>

typedef struct
{
  int fd;
  Elf *elf;
  gboolean is_whole;
} StrataElf;

typedef struct _StrataDebugInfo StrataDebugInfo;

struct _StrataBinary
{
  char *path;
  char *recorded_path;
  char *archive;
  char *build_id;
  StrataWarnings *warnings; /* the profile's, or NULL */
  gboolean archive_only;
  gboolean download;
  GElf_Ehdr header;
  GArray *segments; /* GElf_Phdr of type PT_LOAD */

  GRecMutex lock;
  StrataElf *file;
  StrataElf *debug_file;
  gboolean debug_file_sought;
  GArray *symbols;     /* StrataSymbol, in order and without overlap */
  GArray *unwind_info; /* the same, without names */
  GHashTable *imports; /* the address of a slot in the global offset table → the name of its symbol */
  GHashTable *calls;   /* the offset of each decoded call's last byte → that of its first */
  GHashTable *decoded; /* the starts of the functions whose calls are there */
  GHashTable *callees; /* the offset of a call → the function that it imports, or NULL */
  StrataDebugInfo *debug_info;
};

#define STRATA_LOCK_BINARY(binary)                                                                                     \
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&(binary)->lock)

StrataElf *strata_elf_open (const char *path, GError **error);
void strata_elf_free (StrataElf *self);
char *strata_elf_dup_build_id (StrataElf *self);
/* NULL if it is absent or has no content. */
Elf_Scn *strata_elf_find_section (StrataElf *self, const char *name, GElf_Shdr *header);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataElf, strata_elf_free)

/* FALSE if @address is in no part of the file. */
gboolean strata_binary_get_offset (StrataBinary *self, guint64 address, guint64 *offset);
/* The separate file with its symbols and DWARF, or NULL. */
StrataElf *strata_binary_get_debug_file (StrataBinary *self);
/* The extent of each function that has unwind information: StrataSymbol, in any order. */
GArray *strata_binary_read_eh_frame (StrataBinary *self);
/* The symbol whose address the dynamic linker stores at @address, or NULL. */
const char *strata_binary_find_import (StrataBinary *self, guint64 address);
void strata_debug_info_free (StrataDebugInfo *self);
