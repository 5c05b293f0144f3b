#include "profile/chunk.h"

#include "base/memory.h"

/* After this many chunks, a builder stores the values of further chunks in slabs: shared blocks that are large enough
 * for huge pages. */
#define CHUNKS_BEFORE_SLABS 32
#define SLAB_SIZE (16 << 20)

/* Runs a statement with Offset defined as the unsigned type of a column's width, so that each loop is
 * written once and compiled four times. */
#define WITH_OFFSET_TYPE(width, ...)                                                                                   \
  switch (width)                                                                                                       \
    {                                                                                                                  \
      OFFSET_CASE (guint8, __VA_ARGS__)                                                                                \
      OFFSET_CASE (guint16, __VA_ARGS__)                                                                               \
      OFFSET_CASE (guint32, __VA_ARGS__)                                                                               \
      OFFSET_CASE (guint64, __VA_ARGS__)                                                                               \
    default:                                                                                                           \
      g_assert_not_reached ();                                                                                         \
    }
#define OFFSET_CASE(type, ...)                                                                                         \
  case sizeof (type):                                                                                                  \
    {                                                                                                                  \
      typedef type Offset;                                                                                             \
      __VA_ARGS__;                                                                                                     \
      break;                                                                                                           \
    }

StrataChunk *
strata_chunk_new (guint32 process, guint n_events)
{
  StrataChunk *self = g_new0 (StrataChunk, 1);

  g_assert (n_events > 0 && n_events <= STRATA_CHUNK_SIZE);
  self->process = process;
  self->n_events = n_events;
  return self;
}

void
strata_chunk_free (StrataChunk *self)
{
  for (guint field = 0; field < STRATA_N_FIELDS; field++)
    if (self->columns[field].slab_width == 0)
      g_free (self->columns[field].offsets);
  g_clear_pointer (&self->slab, g_atomic_rc_box_release);
  g_free (self);
}

static guint
width_for (guint64 span)
{
  return span == 0 ? 0 : span <= G_MAXUINT8 ? 1 : span <= G_MAXUINT16 ? 2 : span <= G_MAXUINT32 ? 4 : 8;
}

STRATA_VECTORIZED static void
find_bounds (StrataPackedColumn *column, const gint64 *restrict values, guint n)
{
  gint64 min = values[0], max = values[0];
  gsize quarter = n / 4;
  gint64 lows[4] = { min, min, min, min }, highs[4] = { max, max, max, max };

  /* Four quarters are scanned side by side, because within one quarter each comparison waits for the one before it. */
  for (gsize i = 0; i < quarter; i++)
#pragma GCC unroll 4
    for (gsize part = 0; part < 4; part++)
      {
        lows[part] = MIN (lows[part], values[part * quarter + i]);
        highs[part] = MAX (highs[part], values[part * quarter + i]);
      }
  for (gsize part = 0; part < 4; part++)
    {
      min = MIN (min, MIN (lows[part], values[n - 1 - MIN (part, n - 1)]));
      max = MAX (max, MAX (highs[part], values[n - 1 - MIN (part, n - 1)]));
    }
  column->min = min;
  column->max = max;
  column->width = width_for ((guint64) max - (guint64) min);
}

STRATA_VECTORIZED static void
pack (const StrataPackedColumn *column, const gint64 *restrict values, guint n)
{
  guint64 min = column->min;
  gpointer offsets = column->offsets;

  if (column->width > 0)
    WITH_OFFSET_TYPE (column->width, for (guint i = 0; i < n; i++) ((Offset *) offsets)[i] = (guint64) values[i] - min)
}

STRATA_VECTORIZED static void
unpack (const StrataPackedColumn *column, gint64 *restrict values, guint n)
{
  guint64 min = column->min;
  gconstpointer offsets = column->offsets;

  if (column->width == 0)
    for (guint i = 0; i < n; i++)
      values[i] = (gint64) min;
  else
    WITH_OFFSET_TYPE (column->width,
                      for (guint i = 0; i < n; i++) values[i] = (gint64) (min + ((const Offset *) offsets)[i]))
}

void
strata_chunk_set (StrataChunk *self, StrataField field, const gint64 *values)
{
  StrataPackedColumn *column = &self->columns[field];

  find_bounds (column, values, self->n_events);
  if (column->slab_width == 0)
    g_free (column->offsets);
  if (column->slab_width == 0 || column->width > column->slab_width)
    {
      column->offsets = g_malloc_n (self->n_events, column->width);
      column->slab_width = 0;
    }
  pack (column, values, self->n_events);
}

void
strata_chunk_read (const StrataChunk *self, StrataField field, gint64 *values)
{
  unpack (&self->columns[field], values, self->n_events);
}

void
strata_chunk_gather (const StrataChunk *self, StrataField field, const guint16 *rows, guint n_rows, gint64 *values)
{
  const StrataPackedColumn *column = &self->columns[field];
  guint64 min = column->min;
  gconstpointer offsets = column->offsets;

  if (column->width == 0)
    unpack (column, values, n_rows);
  else
    WITH_OFFSET_TYPE (column->width, for (guint i = 0; i < n_rows; i++) values[i] =
                                         (gint64) (min + ((const Offset *) offsets)[rows[i]]))
}

gint64
strata_chunk_get (const StrataChunk *self, StrataField field, guint row)
{
  guint16 only = row;
  gint64 value = 0;

  strata_chunk_gather (self, field, &only, 1, &value);
  return value;
}

StrataChunkBuilder *
strata_chunk_builder_new (GPtrArray *chunks, guint32 process, StrataFields fields)
{
  StrataChunkBuilder *self = g_new (StrataChunkBuilder, 1);

  self->chunks = chunks;
  self->process = process;
  self->fields = fields;
  self->n_events = self->n_flushed = 0;
  self->slab = NULL;
  return self;
}

void
strata_chunk_builder_free (StrataChunkBuilder *self)
{
  g_clear_pointer (&self->slab, g_atomic_rc_box_release);
  g_free (self);
}

static void
store_in_slab (StrataChunkBuilder *self, StrataChunk *chunk)
{
  gsize n_rounded = (self->n_events + 7) / 8 * 8, size = 0;

  for (guint field = 0; field < STRATA_N_FIELDS; field++)
    if (self->fields & STRATA_FIELD_BIT (field))
      {
        find_bounds (&chunk->columns[field], self->values[field], self->n_events);
        size += n_rounded * chunk->columns[field].width;
      }
  if (self->slab == NULL || self->slab_used + size > SLAB_SIZE)
    {
      g_clear_pointer (&self->slab, g_atomic_rc_box_release);
      self->slab = strata_prefer_huge_pages (g_atomic_rc_box_alloc (SLAB_SIZE), SLAB_SIZE);
      self->slab_used = 0;
    }
  chunk->slab = g_atomic_rc_box_acquire (self->slab);
  for (guint field = 0; field < STRATA_N_FIELDS; field++)
    {
      StrataPackedColumn *column = &chunk->columns[field];

      column->offsets = column->width > 0 ? self->slab + self->slab_used : NULL;
      column->slab_width = column->width;
      self->slab_used += n_rounded * column->width;
      pack (column, self->values[field], self->n_events);
    }
}

void
strata_chunk_builder_flush (StrataChunkBuilder *self)
{
  if (self->n_events == 0)
    return;

  StrataChunk *chunk = strata_chunk_new (self->process, self->n_events);
  if (self->n_flushed++ >= CHUNKS_BEFORE_SLABS)
    store_in_slab (self, chunk);
  for (guint field = 0; chunk->slab == NULL && field < STRATA_N_FIELDS; field++)
    if (self->fields & STRATA_FIELD_BIT (field))
      strata_chunk_set (chunk, field, self->values[field]);
  g_ptr_array_add (self->chunks, chunk);
  self->n_events = 0;
}
