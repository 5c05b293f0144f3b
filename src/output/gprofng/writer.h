/* What the writers of one process's files share, and the part that the packets of all events have in common. */
#pragma once

#include "output/gprofng/stacks.h"

/* These last for the whole export. */
typedef struct
{
  GCancellable *cancellable;
  StrataGprofngStacks *stacks;
  gint64 origin;                         /* the clock at time 0 */
  gint64 unwritten[STRATA_N_ACTIVITIES]; /* ns that rounding has left over, or written too many */
  gint64 *first_uses;                    /* by descriptor: when its first call starts */
} StrataGprofngRun;

typedef struct
{
  StrataGprofngRun *run;
  const StrataProcessRecords *records;
  StrataGprofngFolder folder;
  GString *log; /* the text of log.xml so far */
} StrataGprofngWriter;

/* How the packet of every event starts. */
typedef struct
{
  guint32 size_and_type;
  gint32 cpu;
  gint64 lwp;
  gint64 thread;
  gint64 time;
  guint64 stack;
} StrataGprofngEvent;

typedef struct
{
  const char *name;
  const char *type;
  gsize offset;
} StrataGprofngField;

/* One event of the profile. */
typedef struct
{
  const StrataChunk *chunk;
  guint index;
  guint next_chunk;
} StrataGprofngRow;

static inline gint64
strata_gprofng_row_get (const StrataGprofngRow *self, StrataField field)
{
  return strata_chunk_get (self->chunk, field, self->index);
}

/* Moves a row, which starts as zeros, to the process's next event of @kind. Returns FALSE after the last, and soon
 * after a write has failed or the export was cancelled. */
gboolean strata_gprofng_writer_next_row (const StrataGprofngWriter *self, StrataKind kind, StrataGprofngRow *row);
/* Adds a packet with the thread, the CPU, the stack and the time of @row. */
gpointer strata_gprofng_writer_add_event (const StrataGprofngWriter *self, StrataGprofngPackets *packets, guint16 type,
                                          gsize size, const StrataGprofngRow *row);
/* Describes a file's packets in the log, and closes the <profile> element that the caller has opened. A field without a
 * name ends @fields. */
void strata_gprofng_writer_declare (const StrataGprofngWriter *self, const char *file, guint16 type,
                                    const StrataGprofngField *fields);
