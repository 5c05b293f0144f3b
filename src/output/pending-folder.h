/* A new folder that only its owner can read. It is filled under a temporary name, so that the target ends up either
 * complete or absent. */
#pragma once

#include <glib.h>

typedef struct _StrataPendingFolder StrataPendingFolder;

StrataPendingFolder *strata_pending_folder_new (const char *target);
/* A @name is a path within the folder. After the first failure these do nothing, so only the end needs a check. */
void strata_pending_folder_add_folder (StrataPendingFolder *self, const char *name);
/* Appends @size bytes and then @n_zeros, which take no room on most disks. Makes the file if it is new. */
void strata_pending_folder_append (StrataPendingFolder *self, const char *name, gconstpointer bytes, gsize size,
                                   gsize n_zeros);
gboolean strata_pending_folder_has_failed (const StrataPendingFolder *self);
/* Gives the folder the target's name, unless something has that name. Returns 0, or the errno of the first failure. */
int strata_pending_folder_finish (StrataPendingFolder *self);
/* Removes the folder unless it was finished. */
void strata_pending_folder_free (StrataPendingFolder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataPendingFolder, strata_pending_folder_free)
