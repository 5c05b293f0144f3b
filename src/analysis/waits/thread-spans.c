#include "analysis/waits/thread-spans.h"

#include "analysis/query/scan.h"
#include "base/sort.h"

#define MOST_VISITS 512

typedef struct
{
  gint64 end;
  guint32 stack;
  guint32 activity : 8;
  guint32 address : 24; /* a hash; waiting for a CPU keeps that of the wait before */
} Span;

struct _StrataThreadSpans
{
  const StrataProfile *profile;
  guint n_threads;
  GArray **spans; /* by thread; NULL for one that has none */
};

static guint32
hash_address (gint64 address)
{
  return address != 0 ? (guint32) ((guint64) address * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> 40) | 1 : 0;
}

static void
add_spans (StrataBatch *batch, gpointer data)
{
  StrataThreadSpans *self = data;
  const gint64 *threads = strata_batch_get_field (batch, STRATA_FIELD_THREAD);
  const gint64 *ends = strata_batch_get_field (batch, STRATA_FIELD_TIME);
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *activities = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *addresses = strata_batch_get_field (batch, STRATA_FIELD_ADDRESS);

  for (guint i = 0; i < batch->n_events; i++)
    {
      GArray **spans = &self->spans[threads[i]];
      Span span = { ends[i], stacks[i], activities[i], hash_address (addresses[i]) };

      if (*spans == NULL)
        *spans = g_array_new (FALSE, FALSE, sizeof (Span));
      else if (span.address == 0 && g_array_index (*spans, Span, (*spans)->len - 1).stack == span.stack)
        span.address = g_array_index (*spans, Span, (*spans)->len - 1).address;
      g_array_append_val (*spans, span);
    }
}

static void
thread_spans_free (gpointer data)
{
  StrataThreadSpans *self = data;

  for (GArray **spans = self->spans; spans < self->spans + self->n_threads; spans++)
    g_clear_pointer (spans, g_array_unref);
  g_free (self->spans);
  g_free (self);
}

static gpointer
thread_spans_new (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  g_autoptr (StrataQuery) query = strata_query_new (profile, NULL, STRATA_ALL_TIME, NULL, NULL, NULL);
  StrataThreadSpans *self = g_new (StrataThreadSpans, 1);

  *self = (StrataThreadSpans){ profile, profile->threads->len, g_new0 (GArray *, profile->threads->len + 1) };
  if (!strata_scan_in_order (query, strata_query_get_events (query, STRATA_KIND_CLOCK, 0), add_spans, self, cancellable,
                             NULL))
    g_clear_pointer (&self, thread_spans_free);
  return self;
}

const StrataThreadSpans *
strata_thread_spans_get (StrataProfile *profile, GCancellable *cancellable, GError **error)
{
  return strata_profile_get_derived (profile, "thread-spans", thread_spans_new, NULL, thread_spans_free, cancellable,
                                     error);
}

void
strata_thread_spans_visit (const StrataThreadSpans *self, guint32 thread, StrataRange time, gint64 address,
                           StrataDoingFunc func, gpointer data)
{
  const GArray *all = self->spans[thread];

  time.start = MAX (time.start, strata_profile_get_thread (self->profile, thread)->start);
  if (all == NULL || time.end <= time.start)
    return;

  const Span *spans = (const Span *) all->data;
  gsize next = strata_count_at_most (&spans->end, all->len, sizeof *spans, time.start);
  gboolean probes = next + MOST_VISITS < all->len && spans[next + MOST_VISITS].end < time.end;
  gint64 step = (time.end - time.start) / MOST_VISITS + 1;
  for (gint64 end; time.start < time.end && next < all->len; time.start = end)
    {
      end = MIN (probes ? time.start + step : spans[next].end, time.end);
      if (address == 0 || spans[next].address != hash_address (address))
        func (spans[next].stack, spans[next].activity, end - time.start, data);
      next += probes ? strata_count_at_most (&spans[next].end, all->len - next, sizeof *spans, end) : 1;
    }
}
