#include "analysis/filter/memo.h"

struct _FilterMemo
{
  GMutex lock;
  GHashTable *bitmaps; /* by chunk; never replaced, so that one can be read without the lock */
};

guint
filter_bitmap_list_rows (const FilterBitmap *self, guint n_events, guint16 *rows)
{
  /* Four rows at a time and without a branch. What is written past the set bits is overwritten by the next four. */
  static const guint16 set_bits[16][4] = {
    { 0 }, { 0 },    { 1 },    { 0, 1 },    { 2 },    { 0, 2 },    { 1, 2 },    { 0, 1, 2 },
    { 3 }, { 0, 3 }, { 1, 3 }, { 0, 1, 3 }, { 2, 3 }, { 0, 2, 3 }, { 1, 2, 3 }, { 0, 1, 2, 3 },
  };
  static const guint8 n_set[16] = { 0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4 };
  guint n_rows = 0;

  for (guint first = 0; first < n_events; first += 64)
    for (guint64 word = self->words[first / 64], row = first; word != 0; word >>= 4, row += 4)
      {
        guint64 four;

        memcpy (&four, set_bits[word & 15], sizeof four);
        four += row * G_GUINT64_CONSTANT (0x0001000100010001);
        memcpy (rows + n_rows, &four, sizeof four);
        n_rows += n_set[word & 15];
      }
  return n_rows;
}

FilterMemo *
filter_memo_new (void)
{
  FilterMemo *self = g_new (FilterMemo, 1);

  g_mutex_init (&self->lock);
  self->bitmaps = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
filter_memo_free (FilterMemo *self)
{
  g_hash_table_unref (self->bitmaps);
  g_mutex_clear (&self->lock);
  g_free (self);
}

const FilterBitmap *
filter_memo_find (FilterMemo *self, const StrataChunk *chunk)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_hash_table_lookup (self->bitmaps, chunk);
}

void
filter_memo_add (FilterMemo *self, const StrataChunk *chunk, const FilterBitmap *passed)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (!g_hash_table_contains (self->bitmaps, chunk))
    g_hash_table_insert (self->bitmaps, (gpointer) chunk, g_memdup2 (passed, sizeof *passed));
}
