/* Writes to a path that the user named, and destroys nothing else. A file ends up either complete or unchanged, and
 * keeps its mode and owner. A pipe, a terminal or a link to an open descriptor is written to directly. All of these
 * functions block. */
#pragma once

#include "output/inputs.h"
#include "output/pending-folder.h"

#include <stdio.h>

typedef struct _StrataDestination StrataDestination;

/* Refuses a path that is or lies in one of @inputs, and a file of any other recording. Keeps a reference to @inputs, so
 * that inputs which are added before strata_destination_finish() are protected too. */
StrataDestination *strata_destination_open (const char *path, gboolean append, StrataInputs *inputs, GError **error);
FILE *strata_destination_get_stream (const StrataDestination *self);
/* Whether finishing would replace the contents of an existing file. */
gboolean strata_destination_replaces (const StrataDestination *self);
/* Reports any write that failed. Without this call, a file stays as it was. */
gboolean strata_destination_finish (StrataDestination *self, GError **error);
void strata_destination_free (StrataDestination *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataDestination, strata_destination_free)

/* These open, write and finish in one call. @func need not check its writes. */
typedef gboolean (*StrataSaveFunc) (FILE *stream, gpointer data, GError **error);
gboolean strata_save (const char *path, StrataInputs *inputs, StrataSaveFunc func, gpointer data, GError **error);
gboolean strata_save_bytes (const char *path, StrataInputs *inputs, GBytes *bytes, GError **error);

/* Makes a new folder, which ends up either complete or absent. Refuses a path that exists, or that lies in one of
 * @inputs or in any other recording. @func need not check its writes. */
typedef gboolean (*StrataSaveFolderFunc) (StrataPendingFolder *folder, gpointer data, GError **error);
gboolean strata_save_folder (const char *path, StrataInputs *inputs, StrataSaveFolderFunc func, gpointer data,
                             GError **error);
