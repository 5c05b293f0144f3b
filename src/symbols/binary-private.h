/* What the files of this folder share about a binary. Everything here but the first group of fields needs its lock,
 * because elfutils reads on demand and is not thread-safe. */
#pragma once

#include "symbols/binary.h"
#include "symbols/elf-file.h"

#include <elfutils/libdw.h>

typedef struct _StrataDebugInfo StrataDebugInfo;
typedef struct _StrataDynamicSymbols StrataDynamicSymbols;

/* FALSE, TRUE or this. */
#define STRATA_UNKNOWN (-1)
typedef int StrataAnswer;

struct _StrataBinary
{
  StrataHeldFile *file;
  char *recorded_path;
  char *archive;
  char *build_id;
  StrataWarnings *warnings; /* the profile's, or NULL */
  gboolean archive_only;
  gboolean download;
  gboolean is_whole;
  GElf_Ehdr header;
  GArray *segments; /* GElf_Phdr of type PT_LOAD */

  GRecMutex lock;
  StrataHeldFile *debug_file;
  gboolean debug_file_sought;
  StrataAnswer has_merging_linker;
  StrataAnswer uses_fortran_runtime;
  GPtrArray *readings;   /* StrataElf: those that names and DWARF point into */
  GStringChunk *strings; /* the names that are made up */
  GArray *entries;       /* StrataTableEntry */
  GArray *symbols;       /* StrataSymbol, in order and without overlap */
  GArray *unwind_info;   /* the same, without names */
  GHashTable *wholes;    /* the start of a cold part → that of its function, or 0 */
  GHashTable *merged;    /* the start of a function → the symbols of those that share its code, or NULL */
  GHashTable *calls;     /* the offset of each decoded call's last byte → that of its first */
  GHashTable *decoded;   /* the starts of the functions whose calls are there */
  GHashTable *callees;   /* the offset of a call → the function that it imports, or NULL */
  StrataDynamicSymbols *dynamic_symbols;
  StrataDebugInfo *debug_info;
};

#define STRATA_LOCK_BINARY(binary)                                                                                     \
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&(binary)->lock)

void strata_binary_warn (StrataBinary *self, const char *code, const char *format, ...) G_GNUC_PRINTF (3, 4);
/* Says that one of its files can no longer be opened. */
void strata_binary_warn_of_loss (StrataBinary *self, const StrataHeldFile *file);
/* The path that the user knows it by, rather than that of its copy in an archive. */
const char *strata_binary_get_shown_path (const StrataBinary *self);

/* Opens its own file or its debug file. NULL if @file is, or after a warning. */
StrataElf *strata_binary_read (StrataBinary *self, const StrataHeldFile *file);
/* Takes @reading, which may be NULL, and closes it. What was read from it lasts as long as the binary. */
void strata_binary_keep (StrataBinary *self, StrataElf *reading);

/* FALSE if @address is in no part of the file. */
gboolean strata_binary_get_offset (StrataBinary *self, guint64 address, guint64 *offset);
/* The separate file with its symbols and DWARF, or NULL. */
const StrataHeldFile *strata_binary_get_debug_file (StrataBinary *self);
/* The ELF file with symbols that @file has in its .gnu_debugdata, or NULL. */
StrataElf *strata_binary_unpack_symbols (StrataBinary *self, StrataElf *file);
/* The extent of each function that has unwind information: StrataSymbol, in any order. */
GArray *strata_binary_read_eh_frame (StrataBinary *self);
/* The symbol whose address the dynamic linker stores at @address, or NULL. */
const char *strata_binary_find_import (StrataBinary *self, guint64 address);
gboolean strata_binary_imports_prefix (StrataBinary *self, const char *prefix);
void strata_dynamic_symbols_free (StrataDynamicSymbols *self);

/* NULL if it has none. */
Dwarf *strata_binary_get_dwarf (StrataBinary *self);
StrataAnswer strata_binary_is_in_fortran_unit (StrataBinary *self, guint64 offset);
/* The set of the plain symbols of the functions that the source defines, in the unit of @offset or with @everywhere in
 * any. NULL if @offset is in no unit. */
GHashTable *strata_binary_get_definitions (StrataBinary *self, guint64 offset, gboolean everywhere);
void strata_debug_info_free (StrataDebugInfo *self);
