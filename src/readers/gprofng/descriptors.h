/* Gives every I/O event its descriptor, and so its file. */
#pragma once

#include "readers/gprofng/calls.h"
#include "readers/gprofng/source.h"

#define STRATA_N_IO_TYPES 5
#define STRATA_MAX_TRANSFER (G_GINT64_CONSTANT (1) << 46)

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
  const char *name;          /* or NULL */
  gboolean names_descriptor; /* the name is that of a descriptor whose open was not seen; for any operation */
  guint32 file_system;       /* a string id, or 0 */
} StrataFileChange;

typedef struct
{
  GArray *items; /* StrataFileChange */
  GStringChunk *names;
} StrataFileChanges;

StrataFileChanges *strata_file_changes_new (void);
void strata_file_changes_free (StrataFileChanges *self);
/* Adds the decoder's event to its notes. Returns what stands in the DESCRIPTOR column until descriptors are known. */
gint64 strata_file_changes_note (StrataDecoder *decoder, StrataFileChange change);

/* The notes of each piece are its StrataFileChanges, or NULL. Its DESCRIPTOR columns hold an event's place among
 * them plus one, or 0; they get the profile's descriptors instead. */
void strata_descriptors_assign (StrataExperiment *experiment, StrataPiece *pieces, guint n_pieces);
