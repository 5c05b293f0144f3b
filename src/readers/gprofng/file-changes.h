/* The I/O calls that open, close or name a file. They are set aside while a piece is decoded, so that they can be
 * replayed in time order afterwards. */
#pragma once

#include "readers/gprofng/source.h"
#include "readers/gprofng/traced-calls.h"

/* A call that opens or closes, or that names its file, rather than just using a descriptor. */
typedef struct
{
  StrataOperation operation; /* OPEN, CLOSE or OTHER */
  gboolean has_failed;
  StrataCallFlags flags;
  gint32 fd;
  gint32 source_fd;
  guint32 descriptor; /* set when descriptors are assigned */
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
/* Adds the decoder's event to its piece's changes. Returns its index among them plus one, which the DESCRIPTOR column
 * holds until descriptors are assigned. */
gint64 strata_file_changes_add (StrataDecoder *decoder, StrataFileChange change);
