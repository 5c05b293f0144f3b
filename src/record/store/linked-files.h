/* Archives the files that a binary leads to: its separate debug information, and its sources. */
#pragma once

#include "record/store/archive-folder.h"

/* An ELF file that is in the archive. */
typedef struct
{
  char *path; /* of the original */
  char *name; /* of the copy */
} StrataArchivedFile;

/* Copies the files that the debug link of @file and dwz's link lead to. If @file has a separate debug file, it becomes
 * that. With @is_system, large files that the distribution installed are left out. */
void strata_linked_files_copy_debug_files (StrataArchiveFolder *folder, StrataArchivedFile *file, gboolean is_system);
/* Copies the split units that the DWARF in @file names, and perhaps the sources. This may read all of that DWARF. */
void strata_linked_files_copy_units (StrataArchiveFolder *folder, const StrataArchivedFile *file,
                                     gboolean with_sources);
