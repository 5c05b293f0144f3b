/* Spreads independent items over the machine's cores, and lets another thread watch the progress. */
#pragma once

#include <gio/gio.h>

#define STRATA_MAX_WORKERS 8

/* Zero-initialise it. Any thread may call these, and @self may be NULL. */
typedef struct
{
  gssize done;
  gssize total;
} StrataProgress;

void strata_progress_expect (StrataProgress *self, gsize work);
void strata_progress_advance (StrataProgress *self, gsize work);
double strata_progress_get_fraction (StrataProgress *self);

/* @worker is below STRATA_MAX_WORKERS. Two calls with the same @worker never run at the same time. */
typedef void (*StrataItemFunc) (guint item, guint worker, gpointer data);

/* Calls @func once for each item and waits. Returns FALSE, with @error set, if cancelled. */
gboolean strata_parallel_for (guint n_items, StrataItemFunc func, gpointer data, GCancellable *cancellable,
                              GError **error);
