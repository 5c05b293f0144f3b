/* Gives every I/O event its descriptor, and so its file. */
#pragma once

#include "readers/gprofng/calls.h"
#include "readers/gprofng/source.h"

/* A call that opens or closes, or that names its file, rather than just using a descriptor. */
typedef struct
{
  StrataOperation operation; /* OPEN, CLOSE or OTHER */
  gboolean has_failed;
  StrataCallFlags flags;
  gint32 fd;
  gint32 source_fd;
  guint32 descriptor; /* the result */
  gint64 start;
  gint64 end;
  gint64 tid;
  const char *name; /* or NULL */
} StrataFileChange;

typedef struct
{
  GArray *items; /* StrataFileChange */
  GStringChunk *names;
} StrataFileChanges;

StrataFileChanges *strata_file_changes_new (void);
void strata_file_changes_free (StrataFileChanges *self);

/* The notes of each piece are its StrataFileChanges, or NULL. Its DESCRIPTOR columns hold an event's place among
 * them plus one, or 0; they get the profile's descriptors instead. */
void strata_descriptors_assign (StrataExperiment *experiment, StrataPiece *pieces, guint n_pieces);
