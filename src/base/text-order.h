/* Sorts by text, ignoring the case of ASCII letters. Digits compare as numbers, so "Thread 10" follows "Thread 9". */
#pragma once

#include "base/sort.h"

#include <gio/gio.h>

/* Returns a new string, or NULL for none. It is called from several threads. */
typedef char *(*StrataSortTextFunc) (guint64 item, gconstpointer data);

/* Sorts by the texts of the entries' items; ties keep their order. It overwrites the keys. If it is cancelled, the
 * items are lost too. */
void strata_sort_by_text (StrataSortEntry *entries, guint n, StrataSortTextFunc dup_text, gconstpointer data,
                          gboolean ascending, GCancellable *cancellable);
