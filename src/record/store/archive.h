/* Copies binaries, their debug files and their sources into a recording, so that it can be read after a rebuild or on
 * another machine. One thread at a time may call these. */
#pragma once

#include <glib.h>

typedef enum
{
  STRATA_ARCHIVE_NONE,
  STRATA_ARCHIVE_BINARIES,
  STRATA_ARCHIVE_SOURCES, /* and binaries */
} StrataArchiving;

typedef struct _StrataArchive StrataArchive;

StrataArchive *strata_archive_new (const char *recording_folder, StrataArchiving what);
/* Has the binary @fd copied to @name in the archive. The caller keeps @fd. @path is where the binary was, and may be
 * gone. @with_sources counts only under STRATA_ARCHIVE_SOURCES.
 *
 * A program may be overwritten at any moment. So a small file is copied before this returns, and a large one at once in
 * the background. Only the system's files wait for the end. A file that changes before it is copied is left out. */
void strata_archive_add (StrataArchive *self, int fd, const char *path, const char *name, gboolean with_sources);
/* Makes the remaining copies, and frees @self. Returns FALSE with the first error; other files are still copied. */
gboolean strata_archive_finish (StrataArchive *self, GError **error);
