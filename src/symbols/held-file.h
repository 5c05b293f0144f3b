/* A file that is read from time to time, for as long as a profile is open. The first files keep a descriptor, so that
 * they can still be read after the program is rebuilt. The rest are opened for each use, to stay within the limit on
 * descriptors. Any thread may call these. */
#pragma once

#include <glib.h>

typedef struct _StrataHeldFile StrataHeldFile;

/* Fails like strata_input_open(). */
StrataHeldFile *strata_held_file_new (const char *path, GError **error);
void strata_held_file_free (StrataHeldFile *self);
const char *strata_held_file_get_path (const StrataHeldFile *self);
guint64 strata_held_file_get_size (const StrataHeldFile *self);
/* A descriptor for the caller to close, or -1 if the file has been removed or replaced. */
int strata_held_file_open (const StrataHeldFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataHeldFile, strata_held_file_free)
