#include "base/sort.h"

#include "base/memory.h"

#include <string.h>

#define DIGIT_BITS 11
#define N_DIGITS (1u << DIGIT_BITS)

void
strata_sort_entries (StrataSortEntry *entries, gsize n)
{
  gint64 min = G_MAXINT64, max = G_MININT64;
  gboolean sorted = TRUE;

  for (gsize i = 0; i < n; i++)
    {
      sorted &= entries[i].key >= max;
      min = MIN (min, entries[i].key);
      max = MAX (max, entries[i].key);
    }
  if (sorted)
    return;

  guint64 span = (guint64) max - (guint64) min;
  g_autofree StrataSortEntry *spare = strata_new_large (StrataSortEntry, n);
  StrataSortEntry *from = entries, *to = spare;

  for (guint shift = 0; shift < 64 && span >> shift != 0; shift += DIGIT_BITS)
    {
      gsize next[N_DIGITS + 1] = { 0 };
      StrataSortEntry *filled = to;

      for (gsize i = 0; i < n; i++)
        next[1 + (((guint64) from[i].key - (guint64) min) >> shift) % N_DIGITS]++;
      for (guint digit = 1; digit < N_DIGITS; digit++)
        next[digit] += next[digit - 1];
      for (gsize i = 0; i < n; i++)
        to[next[(((guint64) from[i].key - (guint64) min) >> shift) % N_DIGITS]++] = from[i];
      to = from;
      from = filled;
    }
  if (from != entries)
    memcpy (entries, from, n * sizeof *entries);
}

gsize
strata_count_at_most (const gint64 *first, gsize n, gsize stride, gint64 value)
{
  gsize low = 0, high = n;

  while (low < high)
    {
      gsize middle = low + (high - low) / 2;

      if (G_STRUCT_MEMBER (const gint64, first, middle *stride) <= value)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

void
strata_sort_by_time (GArray *array)
{
  gsize size = g_array_get_element_size (array);
  guint n_sorted = 1;

#define TIME_AT(index) (*(const gint64 *) (array->data + (gsize) (index) *size))
  while (n_sorted < array->len && TIME_AT (n_sorted - 1) <= TIME_AT (n_sorted))
    n_sorted++;
  if (n_sorted >= array->len)
    return;

  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, array->len);
  g_autofree char *copy = g_memdup2 (array->data, array->len * size);
  for (guint i = 0; i < array->len; i++)
    order[i] = (StrataSortEntry){ TIME_AT (i), i };
#undef TIME_AT
  strata_sort_entries (order, array->len);
  for (guint i = 0; i < array->len; i++)
    memcpy (array->data + i * size, copy + order[i].item * size, size);
}
