/* A chunk is up to STRATA_CHUNK_SIZE events of one kind and one process, stored a column at a time.
 * Each column keeps its least and greatest value, so that a scan can skip the chunk, and stores its
 * values as offsets from the least in as few bytes as they need. A field that was never set is 0. */
#pragma once

#include <glib.h>

#define STRATA_CHUNK_SIZE 4096
/* A row within a chunk is passed as a guint16. */
G_STATIC_ASSERT (STRATA_CHUNK_SIZE - 1 <= G_MAXUINT16);

/* For static functions that loop over a column: baseline x86-64 cannot compare 64-bit integers in vectors. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define STRATA_VECTORIZED __attribute__ ((target_clones ("avx2", "default")))
#else
#define STRATA_VECTORIZED
#endif

typedef enum
{
  STRATA_FIELD_TIME,          /* ns from the start of the run to the END of the event */
  STRATA_FIELD_DURATION,      /* ns that it lasted; 0 for an instant, such as a clock tick or an allocation */
  STRATA_FIELD_AMOUNT,        /* bytes moved or allocated, ns that a tick stands for, a counter's or metric's value */
  STRATA_FIELD_CATEGORY,      /* decides which metrics it counts in: see kinds.h */
  STRATA_FIELD_THREAD,        /* index into the profile's threads */
  STRATA_FIELD_STACK,         /* stack id; for Java, the user's view of it */
  STRATA_FIELD_EXPERT_STACK,  /* only in chunks of a process with has_java */
  STRATA_FIELD_MACHINE_STACK, /* likewise */
  STRATA_FIELD_CPU,
  STRATA_FIELD_TYPE,       /* as recorded: IOTYPE, HTYPE, MSTATE or HWCTAG; for a wait, its StrataActivity or 0 */
  STRATA_FIELD_ADDRESS,    /* of the heap block, the lock or the data; 0 for none */
  STRATA_FIELD_DESCRIPTOR, /* I/O: index into the profile's descriptors */
  STRATA_FIELD_FD,         /* I/O: IOFD as recorded */
  STRATA_FIELD_SOURCE_FD,  /* I/O: IOOFD as recorded */
  STRATA_FIELD_CALL,       /* I/O: string id of the call's name, such as "fsync"; 0 if unknown */
  STRATA_FIELD_ERRNO,      /* I/O: 0 if none or unknown */
  STRATA_FIELD_OFFSET,     /* I/O: position in the file plus one; 0 if unknown */
  STRATA_FIELD_LEAKED,     /* heap: bytes of the block that were never released */
  STRATA_FIELD_LIFETIME,   /* heap: ns from TIME until the rest was released, or the process ended */
  STRATA_FIELD_ESTIMATED,  /* clock, wait: 1 if its edges or its reason were inferred rather than seen */
  STRATA_FIELD_REASON,     /* clock, wait: the StrataWaitReason of a thread that is blocked */
  STRATA_FIELD_WAIT,       /* clock, wait: index into the profile's waits plus one; 0 for none */
  STRATA_N_FIELDS
} StrataField;

typedef guint32 StrataFields;
#define STRATA_FIELD_BIT(field) ((StrataFields) 1 << (field))
G_STATIC_ASSERT (STRATA_N_FIELDS <= 8 * sizeof (StrataFields));

typedef struct
{
  gint64 min;
  gint64 max;
  guint width;      /* 1, 2, 4 or 8 bytes a value; 0 when all equal min */
  guint slab_width; /* the width that it has room for in the chunk's slab; 0 if it owns its offsets */
  gpointer offsets;
} StrataPackedColumn;

typedef struct
{
  guint n_events;
  guint32 process;
  gpointer slab; /* a reference to a large block of memory that it shares with other chunks, or NULL */
  StrataPackedColumn columns[STRATA_N_FIELDS];
} StrataChunk;

StrataChunk *strata_chunk_new (guint32 process, guint n_events);
void strata_chunk_free (StrataChunk *self);
/* Replaces a column by n_events values. Only for the reader that is still building the chunk. */
void strata_chunk_set (StrataChunk *self, StrataField field, const gint64 *values);
/* Unpacks a whole column, or just @rows of it, into @values. */
void strata_chunk_read (const StrataChunk *self, StrataField field, gint64 *values);
void strata_chunk_gather (const StrataChunk *self, StrataField field, const guint16 *rows, guint n_rows,
                          gint64 *values);
gint64 strata_chunk_get (const StrataChunk *self, StrataField field, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataChunk, strata_chunk_free)

/* Gathers events a row at a time and appends full chunks to an array. */
typedef struct
{
  GPtrArray *chunks;
  guint32 process;
  StrataFields fields;
  guint n_events;
  guint n_flushed;
  guint8 *slab;
  gsize slab_used;
  /* The padding keeps the columns of one row out of the same cache set. */
  gint64 values[STRATA_N_FIELDS][STRATA_CHUNK_SIZE + 8];
} StrataChunkBuilder;

StrataChunkBuilder *strata_chunk_builder_new (GPtrArray *chunks, guint32 process, StrataFields fields);
void strata_chunk_builder_flush (StrataChunkBuilder *self);
/* Drops the events that were not flushed. */
void strata_chunk_builder_free (StrataChunkBuilder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataChunkBuilder, strata_chunk_builder_free)

/* Set every one of the builder's fields, then call strata_chunk_builder_next(). */
static inline void
strata_chunk_builder_set (StrataChunkBuilder *self, StrataField field, gint64 value)
{
  self->values[field][self->n_events] = value;
}

static inline void
strata_chunk_builder_next (StrataChunkBuilder *self)
{
  if (++self->n_events == STRATA_CHUNK_SIZE)
    strata_chunk_builder_flush (self);
}
