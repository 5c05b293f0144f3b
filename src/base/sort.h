/* Sorts and searches by integer keys. */
#pragma once

#include <glib.h>

typedef struct
{
  gint64 key;
  guint64 item;
} StrataSortEntry;

/* Sorts by ascending key in linear time. Entries with equal keys keep their order. */
void strata_sort_entries (StrataSortEntry *entries, gsize n);
/* A binary search of @n elements that are sorted by a key: returns how many keys are at most @value. Each element is
 * @stride bytes long, and @first points to the first one's key. */
gsize strata_count_at_most (const gint64 *first, gsize n, gsize stride, gint64 value);
/* Sorts an array whose elements start with a gint64, and that is often in order already. Ties keep their order. */
void strata_sort_by_time (GArray *array);
