/* Opens untrusted input: only regular files, so that a named pipe or a device cannot hang a load. Files are
 * read, not mapped, so one that shrinks meanwhile gives a short read rather than a crash. */
#pragma once

#include <gio/gio.h>

/* Returns a descriptor, or -1 with a G_FILE_ERROR whose message is just the cause. */
int strata_input_open (const char *path, guint64 *size, GError **error);
/* Reads until it has @size bytes, or the file ends or fails. Returns how many bytes it read. */
gsize strata_input_read (int fd, guint64 offset, gpointer buffer, gsize size);
/* The same from the start of the file at @path. Returns -1 if that cannot be opened. */
gssize strata_input_read_start (const char *path, gpointer buffer, gsize size);
/* The whole file, followed by a NUL that is not counted. Refuses one above @limit bytes. */
GBytes *strata_input_load (const char *path, guint64 limit, GError **error);
/* The names in a folder, with runs of digits ordered as numbers. Empty if it cannot be read. */
GPtrArray *strata_input_list (const char *folder);
