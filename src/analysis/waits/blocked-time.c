#include "analysis/waits/blocked-time.h"

#include "analysis/query/scan.h"

typedef struct
{
  const StrataProfile *profile;
  StrataWokenFunc func;
  gpointer data;
  GArray *cells;
  /* A cell's key is too long for one pair, so it is interned in three parts. */
  StrataInterner wakers;
  StrataInterner objects;
  StrataInterner keys;
  gint64 last_wait;
} Summing;

static guint32
find_cell (Summing *self, const StrataBlockedCell *cell)
{
  guint64 waker = strata_interner_add (&self->wakers, (guint64) cell->waker << 32 | cell->waker_stack,
                                       cell->ending << 16 | cell->reason << 8 | cell->activity);
  guint32 object = strata_interner_add (&self->objects, cell->address, cell->file);
  guint32 id = strata_interner_add (&self->keys, (guint64) cell->thread << 32 | cell->stack, waker << 32 | object);

  if (id == self->cells->len)
    g_array_append_vals (self->cells, cell, 1);
  return id;
}

static void
add_spans (StrataBatch *batch, gpointer data)
{
  Summing *self = data;
  const gint64 *activities = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *threads = strata_batch_get_field (batch, STRATA_FIELD_THREAD);
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *addresses = strata_batch_get_field (batch, STRATA_FIELD_ADDRESS);
  const gint64 *reasons = strata_batch_get_field (batch, STRATA_FIELD_REASON);
  const gint64 *waits = strata_batch_get_field (batch, STRATA_FIELD_WAIT);
  const gint64 *weights = strata_batch_get_measure (batch, STRATA_MEASURE_WEIGHT);
  const gint64 *ends = strata_batch_get_piece_ends (batch);

  for (guint i = 0; i < batch->n_events; i++)
    {
      if (!strata_activity_is_blocked (activities[i]) || weights[i] <= 0)
        continue;

      const StrataWait *wait = strata_waits_get_by_field (self->profile->waits, waits[i]);
      StrataWaitReason reason = strata_span_get_wait_reason (activities[i], reasons[i]);
      gint64 end = MIN (ends[i], strata_query_get_range (batch->query).end);
      guint32 id = find_cell (
          self, &(StrataBlockedCell){ threads[i], stacks[i], wait != NULL ? wait->waker : STRATA_NONE,
                                      wait != NULL ? wait->waker_stack : STRATA_EMPTY_STACK,
                                      wait != NULL ? wait->file : STRATA_NONE, addresses[i], activities[i], reason,
                                      wait != NULL ? wait->ending : strata_wait_reason_get_ending (reason) });
      StrataBlockedCell *cell = &g_array_index (self->cells, StrataBlockedCell, id);

      cell->time += weights[i];
      cell->n_waits += wait == NULL || waits[i] != self->last_wait;
      cell->moment = weights[i] > cell->longest ? ends[i] : cell->moment;
      cell->longest = MAX (cell->longest, weights[i]);
      self->last_wait = waits[i];
      if (self->func != NULL && cell->waker != STRATA_NONE && wait != NULL && wait->woken > end - weights[i])
        self->func (id, wait, (StrataRange){ end - weights[i], MIN (end, wait->woken) }, self->data);
    }
}

GArray *
strata_sum_blocked_time (StrataQuery *query, StrataWokenFunc func, gpointer data, GCancellable *cancellable,
                         GError **error)
{
  g_autoptr (GArray) cells = g_array_new (FALSE, FALSE, sizeof (StrataBlockedCell));
  Summing self = { strata_query_get_profile (query), func, data, cells };
  gboolean finished = strata_scan_pieces_in_order (query, strata_query_get_events (query, STRATA_KIND_CLOCK, 0),
                                                   add_spans, &self, cancellable, error);

  strata_interner_clear (&self.wakers);
  strata_interner_clear (&self.objects);
  strata_interner_clear (&self.keys);
  return finished ? g_steal_pointer (&cells) : NULL;
}

gboolean
strata_profile_has_blocked_time (const StrataProfile *profile)
{
  return strata_profile_find_metric (profile, "sleep")->recorded
         && strata_profile_find_events (profile, STRATA_KIND_CLOCK) != NULL;
}

char *
strata_blocked_cell_dup_waker (const StrataBlockedCell *cell, const StrataWaitNames *names)
{
  return strata_wait_dup_waker (&names->sites,
                                &(StrataWait){ .waker = cell->waker, cell->waker_stack, .ending = cell->ending });
}

char *
strata_blocked_cell_dup_object (const StrataBlockedCell *cell, const StrataWaitNames *names)
{
  return strata_wait_names_dup_object (names, cell->reason, cell->thread, cell->address, cell->file, cell->moment);
}

char *
strata_blocked_dup_filter (StrataWaitReason reason)
{
  return g_strdup_printf ("KIND == 'clock' && REASON == '%s'", strata_wait_reasons[reason].id);
}
