/* Puts whole copies of files into a recording's archives folder. Any thread may call these. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

typedef struct _StrataArchiveFolder StrataArchiveFolder;

/* The folder is made with the first copy. */
StrataArchiveFolder *strata_archive_folder_new (const char *recording_folder);
/* Frees @self. Returns FALSE with the first error of any copy. */
gboolean strata_archive_folder_finish (StrataArchiveFolder *self, GError **error);

char *strata_archive_folder_dup_path (const StrataArchiveFolder *self, const char *name);
/* Copies @fd to @name, which may have folders, unless that exists. The copy is left out if the file's size or time is
 * no longer as in @seen. @path is for messages. Returns whether the archive has @name now. */
gboolean strata_archive_folder_copy (StrataArchiveFolder *self, int fd, const struct stat *seen, const char *path,
                                     const char *name);
/* The same for the file that is at @path now. Does nothing if there is none. */
void strata_archive_folder_copy_path (StrataArchiveFolder *self, const char *path, const char *name);
