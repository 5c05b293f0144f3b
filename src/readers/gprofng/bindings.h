/* What each of a process's file descriptor numbers stood for, over time. */
#pragma once

#include "readers/gprofng/experiment.h"

/* It lasts until the number's next one starts. */
typedef struct
{
  gint64 start;
  guint32 descriptor; /* the profile's; STRATA_NONE while nothing is known to be open */
  gboolean is_duplicate;
  gboolean is_assumed; /* its descriptor was made for a use, not by an open */
} StrataBinding;

StrataBindings *strata_bindings_new (StrataExperiment *experiment);
void strata_bindings_free (StrataBindings *self);

/* The binding of @fd at @time, and in *@life how long it lasts; NULL if nothing was ever bound to the number. Any
 * thread may call this while the bindings do not change. */
const StrataBinding *strata_bindings_find (const StrataBindings *self, gint32 fd, gint64 time, StrataRange *life);
/* The descriptor for a call on @fd that starts at @time. One that is not bound must have been inherited, or opened
 * by a call that is not traced, and gets a descriptor that says so. */
guint32 strata_bindings_use (StrataBindings *self, gint32 fd, gint64 time);
/* The same for a call that is known to be on @file. */
guint32 strata_bindings_name (StrataBindings *self, gint32 fd, gint64 time, guint32 file);
/* Whether @fd is bound at @time, or was inherited from a process that knew its file. */
gboolean strata_bindings_knows (const StrataBindings *self, gint32 fd, gint64 time);
/* In rising time. STRATA_NONE unbinds. */
void strata_bindings_set (StrataBindings *self, gint32 fd, StrataBinding binding);

/* Adds a descriptor to the profile. gprofng would number it at @time; with STRATA_NOT_RECORDED, never. */
guint32 strata_bindings_add_descriptor (StrataBindings *self, guint32 file, gint32 fd, gint64 time);
/* The one descriptor for all calls by path on a file. */
guint32 strata_bindings_get_path_descriptor (StrataBindings *self, guint32 file);
/* For calls that belong to no file that can be told. */
guint32 strata_bindings_get_other_descriptor (StrataBindings *self);
/* gprofng numbers an assumed descriptor only at its first read or write. */
void strata_bindings_note_transfer (StrataBindings *self, guint32 descriptor, gint64 time);
/* Gives the descriptors gprofng's numbers, once they are all there. */
void strata_bindings_number (StrataBindings *self);
