/* Records which of the profile's descriptors each file descriptor number of a process stood for, over time. */
#pragma once

#include "readers/gprofng/experiment.h"

/* A number's meaning from @start until the next binding of that number starts. */
typedef struct
{
  gint64 start;
  guint32 descriptor; /* the profile's; STRATA_NONE while nothing is known to be open */
  gboolean is_duplicate;
  gboolean is_assumed; /* its descriptor was made for a use, not by an open */
} StrataFdBinding;

StrataFdTable *strata_fd_table_new (StrataExperiment *experiment);
void strata_fd_table_free (StrataFdTable *self);

/* The binding of @fd at @time, and in *@life how long it lasts; NULL if nothing was ever bound to the number. Any
 * thread may call this while the bindings do not change. */
const StrataFdBinding *strata_fd_table_find (const StrataFdTable *self, gint32 fd, gint64 time, StrataRange *life);
/* The descriptor for a call on @fd that starts at @time. A number that is not bound was inherited, or opened by a call
 * that is not traced, and gets a new descriptor whose file says so. */
guint32 strata_fd_table_use (StrataFdTable *self, gint32 fd, gint64 time);
/* The same for a call that is known to be on @file. */
guint32 strata_fd_table_use_for_file (StrataFdTable *self, gint32 fd, gint64 time, guint32 file);
/* Whether @fd is bound at @time, or was inherited from a process that knew its file. */
gboolean strata_fd_table_knows (const StrataFdTable *self, gint32 fd, gint64 time);
/* Adds a binding. Call it in time order. A descriptor of STRATA_NONE unbinds the number. */
void strata_fd_table_set (StrataFdTable *self, gint32 fd, StrataFdBinding binding);

/* Adds a descriptor to the profile. @time is when gprofng would give it a number, or STRATA_NOT_RECORDED for never. */
guint32 strata_fd_table_add_descriptor (StrataFdTable *self, guint32 file, gint32 fd, gint64 time);
/* The one descriptor for all calls by path on a file. */
guint32 strata_fd_table_get_path_descriptor (StrataFdTable *self, guint32 file);
/* The descriptor for calls whose file cannot be identified. */
guint32 strata_fd_table_get_other_descriptor (StrataFdTable *self);
/* Notes a read or write, because gprofng numbers an assumed descriptor only at the first of those. */
void strata_fd_table_note_transfer (StrataFdTable *self, guint32 descriptor, gint64 time);
/* Gives the descriptors gprofng's numbers, once they are all there. */
void strata_fd_table_number_descriptors (StrataFdTable *self);
