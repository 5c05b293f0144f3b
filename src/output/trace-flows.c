#include "output/trace-flows.h"

#include "base/sort.h"

#include <glib/gi18n-lib.h>

struct _StrataTraceFlows
{
  StrataQuery *query;
  guint n_threads;
  GArray **covered; /* by thread: StrataRange, or NULL */
};

StrataTraceFlows *
strata_trace_flows_new (StrataQuery *query)
{
  StrataTraceFlows *self = g_new (StrataTraceFlows, 1);
  guint n_threads = strata_query_get_profile (query)->threads->len;

  *self = (StrataTraceFlows){ query, n_threads, g_new0 (GArray *, n_threads + 1) };
  return self;
}

void
strata_trace_flows_free (StrataTraceFlows *self)
{
  for (guint thread = 0; thread < self->n_threads; thread++)
    g_clear_pointer (&self->covered[thread], g_array_unref);
  g_free (self->covered);
  g_free (self);
}

void
strata_trace_flows_note_slice (StrataTraceFlows *self, guint32 thread, StrataRange time)
{
  if (!strata_profile_has_wakers (strata_query_get_profile (self->query)))
    return;
  if (self->covered[thread] == NULL)
    self->covered[thread] = g_array_new (FALSE, FALSE, sizeof (StrataRange));

  GArray *covered = self->covered[thread];
  if (covered->len > 0 && g_array_index (covered, StrataRange, covered->len - 1).end == time.start)
    g_array_index (covered, StrataRange, covered->len - 1).end = time.end;
  else
    g_array_append_val (covered, time);
}

static gboolean
has_slice_at (const StrataTraceFlows *self, guint32 thread, gint64 time)
{
  const StrataRange *all = self->covered[thread] != NULL ? (const StrataRange *) self->covered[thread]->data : NULL;
  gsize n = all != NULL ? strata_count_at_most (&all->start, self->covered[thread]->len, sizeof *all, time) : 0;
  StrataRange range = strata_query_get_range (self->query);

  return n > 0 && time < all[n - 1].end && time >= range.start && time < range.end;
}

void
strata_trace_flows_write (const StrataTraceFlows *self, StrataTraceWriter *trace, FILE *stream)
{
  const StrataProfile *profile = strata_query_get_profile (self->query);

  if (!strata_profile_has_wakers (profile))
    return;

  const StrataCriticalPath *path = strata_query_get_critical_path (self->query);
  g_autofree guint8 *is_on_path = g_new0 (guint8, profile->waits->len + 1);
  for (guint i = 0; i < path->n_steps; i++)
    if (path->steps[i].wait != STRATA_NONE)
      is_on_path[path->steps[i].wait] = TRUE;
  for (guint i = 0; i < profile->waits->len && !ferror (stream); i++)
    {
      const StrataWait *wait = strata_profile_get_wait (profile, i);
      /* The waker's slice may end with the wake. */
      gint64 from = wait->woken - 1, to = has_slice_at (self, wait->thread, wait->end) ? wait->end : wait->woken;

      if (wait->waker == STRATA_NONE || !has_slice_at (self, wait->waker, from)
          || !has_slice_at (self, wait->thread, to))
        continue;
      for (guint end = 0; end < 2; end++)
        {
          strata_trace_writer_start_on_states (trace, end ? 'f' : 's', _ (strata_wait_reasons[wait->reason].title),
                                               end ? wait->thread : wait->waker, end ? to : from);
          fprintf (stream, ",\"cat\":\"%s\",\"id\":%u%s}", is_on_path[i] ? "critical-path" : "wakeup", i + 1,
                   end ? ",\"bp\":\"e\"" : "");
        }
    }
}
