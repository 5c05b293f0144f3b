#include "analysis/waits/holders.h"

#include "analysis/query/scan.h"
#include "analysis/waits/thread-spans.h"
#include "base/sort.h"

typedef struct
{
  gint64 address;
  StrataRange time;
  guint32 process;
  guint32 wait;
} Contention;

typedef struct
{
  const StrataProfile *profile;
  const StrataThreadSpans *spans;
  GArray *holdings;
  StrataHolding current;
  guint first;        /* of the current lock's holdings */
  StrataInterner ids; /* they count from there */
} Search;

static void
add_waits (StrataBatch *batch, gpointer contentions)
{
  const StrataProfile *profile = strata_query_get_profile (batch->query);
  const gint64 *waits = strata_batch_get_field (batch, STRATA_FIELD_WAIT);
  const gint64 *lengths = strata_batch_get_measure (batch, STRATA_MEASURE_DURATION);
  const gint64 *ends = strata_batch_get_piece_ends (batch);

  for (guint i = 0; i < batch->n_events; i++)
    {
      const StrataWait *wait = strata_waits_get_by_field (profile->waits, waits[i]);
      gint64 end = MIN (ends[i], strata_query_get_range (batch->query).end);

      if (wait != NULL && strata_wait_reason_is_lock (wait->reason)
          && (wait->n_releases > 0 || wait->holder != STRATA_NONE))
        g_array_append_vals (
            contentions,
            &(Contention){ wait->address,
                           { end - lengths[i], wait->waker != STRATA_NONE ? MIN (end, wait->woken) : end },
                           batch->chunk->process,
                           waits[i] - 1 },
            1);
    }
}

static int
compare_contentions (gconstpointer a, gconstpointer b)
{
  const Contention *first = a, *second = b;

  if (first->process != second->process)
    return first->process < second->process ? -1 : 1;
  if (first->address != second->address)
    return first->address < second->address ? -1 : 1;
  return (first->time.start > second->time.start) - (first->time.start < second->time.start);
}

static void
add_doing (guint32 stack, StrataActivity activity, gint64 time, gpointer data)
{
  Search *self = data;
  guint32 id =
      strata_interner_add (&self->ids, (guint64) self->current.thread << 32 | stack, self->current.release_stack);

  self->current.stack = stack;
  if (self->first + id == self->holdings->len)
    g_array_append_val (self->holdings, self->current);
  g_array_index (self->holdings, StrataHolding, self->first + id).time += time;
}

static void
add_holder (Search *self, guint32 thread, guint32 release_stack, StrataRange time)
{
  self->current.thread = thread;
  self->current.release_stack = release_stack;
  strata_thread_spans_visit (self->spans, thread, time, self->current.address, add_doing, self);
}

static void
share_among_holders (Search *self, const StrataWait *wait, StrataRange time)
{
  const StrataRelease *releases =
      wait->n_releases > 0 ? &g_array_index (self->profile->releases, StrataRelease, wait->first_release) : NULL;
  gsize next =
      releases != NULL ? strata_count_at_most (&releases->time, wait->n_releases, sizeof *releases, time.start) : 0;

  for (; next < wait->n_releases && time.start < time.end; time.start = releases[next++].time)
    add_holder (self, releases[next].thread, releases[next].stack,
                (StrataRange){ time.start, MIN (releases[next].time, time.end) });
  if (wait->holder != STRATA_NONE)
    add_holder (self, wait->holder, STRATA_EMPTY_STACK, time);
}

static void
examine_lock (Search *self, const Contention *first, const Contention *end)
{
  const Contention *longest = first;
  gint64 covered = G_MININT64;

  for (const Contention *each = first; each < end; each++)
    longest = each->time.end - each->time.start > longest->time.end - longest->time.start ? each : longest;
  self->current = (StrataHolding){ first->process, first->address,
                                   .waiter_stack = strata_profile_get_wait (self->profile, longest->wait)->stack,
                                   longest->time.end };
  for (const Contention *each = first; each < end; covered = MAX (covered, each->time.end), each++)
    share_among_holders (self, strata_profile_get_wait (self->profile, each->wait),
                         (StrataRange){ MAX (each->time.start, covered), each->time.end });
  strata_interner_clear (&self->ids);
  self->first = self->holdings->len;
}

GArray *
strata_list_holdings (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) contentions = g_array_new (FALSE, FALSE, sizeof (Contention));
  g_autoptr (GArray) holdings = g_array_new (FALSE, FALSE, sizeof (StrataHolding));
  const StrataEvents *events = strata_query_get_events (query, STRATA_KIND_WAIT, STRATA_FIELD_BIT (STRATA_FIELD_WAIT));
  Search self = { strata_query_get_profile (query), .holdings = holdings };

  if (!strata_scan_pieces_in_order (query, events, add_waits, contentions, cancellable, error))
    return NULL;
  if (contentions->len > 0
      && (self.spans = strata_thread_spans_get (strata_query_get_profile (query), cancellable, error)) == NULL)
    return NULL;
  g_array_sort (contentions, compare_contentions);

  const Contention *all = (const Contention *) contentions->data;
  for (guint first = 0, end = 0; first < contentions->len && !g_cancellable_is_cancelled (cancellable); first = end)
    {
      while (end < contentions->len && all[end].process == all[first].process && all[end].address == all[first].address)
        end++;
      examine_lock (&self, all + first, all + end);
    }
  return !g_cancellable_set_error_if_cancelled (cancellable, error) ? g_steal_pointer (&holdings) : NULL;
}
