/* What an ELF file says of another file that holds debug information for it, and the places to look for that file. */
#pragma once

#include "symbols/elf-file.h"

#define STRATA_SYSTEM_DEBUG_DIR "/usr/lib/debug"

typedef struct
{
  char *name;              /* NULL if only the build id leads to the file */
  char *build_id;          /* in hexadecimal; if it is NULL, the checksum identifies the file */
  guint32 checksum;        /* CRC-32 */
  gboolean is_shared_part; /* dwz made it, of what several binaries have in common */
} StrataDebugLink;

/* Both give NULL if there is no link. The first is to a binary's separate debug file, and the second to the file that
 * dwz has moved part of @file's DWARF to. */
StrataDebugLink *strata_debug_link_read (StrataElf *binary);
StrataDebugLink *strata_debug_link_read_shared_part (StrataElf *file);
void strata_debug_link_free (StrataDebugLink *self);

/* Whether @file is the one that is meant. A file from another build would give wrong names and lines. */
gboolean strata_debug_link_matches (const StrataDebugLink *self, StrataElf *file);
/* Opens @path if it is the file that is meant, and whole. */
StrataElf *strata_debug_link_open (const StrataDebugLink *self, const char *path);
/* The name of the file's copy in the archive of a recording by Strata. Each build has its own. */
char *strata_debug_link_dup_archive_name (const StrataDebugLink *self);
/* These add to @paths the places where the file may be: by its build id, or by its name and the path of the file that
 * has the link. */
void strata_debug_link_add_build_id_paths (const StrataDebugLink *self, GPtrArray *paths);
void strata_debug_link_add_named_paths (const StrataDebugLink *self, const char *linking_path, GPtrArray *paths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataDebugLink, strata_debug_link_free)
