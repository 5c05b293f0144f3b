/* A file that is read now and then, for as long as a profile is open. The first ones keep a descriptor, so that they
 * outlive a rebuild. The rest are opened anew for each use, so that any number fit within the limit on descriptors.
 * Any thread may call these. */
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
