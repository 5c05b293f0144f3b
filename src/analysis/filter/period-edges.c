#include "analysis/filter/period-edges.h"

#include "base/sort.h"

/* Each array has a StrataSortEntry for the start and the end of some spans, in time order: the time, and the index of
 * the span that begins then or STRATA_NONE. */
struct _StrataEdges
{
  const StrataProfile *profile;
  GPtrArray *collections; /* by process; NULL for one that has none */
  GArray *labels;         /* they hold for every process */
};

static void
add_span (GArray **edges, const StrataSpan *span, guint32 index)
{
  const StrataSortEntry both[] = { { span->start, index }, { span->end, STRATA_NONE } };

  if (*edges == NULL)
    *edges = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));
  g_array_append_vals (*edges, both, G_N_ELEMENTS (both));
}

static void
sort_edges (gpointer edges, gpointer unused)
{
  if (edges != NULL)
    strata_sort_entries ((StrataSortEntry *) ((GArray *) edges)->data, ((GArray *) edges)->len);
}

static void
free_edges (gpointer edges)
{
  if (edges != NULL)
    g_array_unref (edges);
}

static gpointer
edges_new (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  StrataEdges *self = g_new (StrataEdges, 1);

  *self = (StrataEdges){ profile, g_ptr_array_new_with_free_func (free_edges) };
  g_ptr_array_set_size (self->collections, (int) profile->processes->len);
  for (guint i = 0; i < profile->spans->len; i++)
    {
      const StrataSpan *span = strata_profile_get_span (profile, i);

      if (span->kind == STRATA_SPAN_GC)
        add_span ((GArray **) &self->collections->pdata[span->process], span, i);
      else if (span->kind == STRATA_SPAN_LABEL)
        add_span (&self->labels, span, i);
    }
  g_ptr_array_foreach (self->collections, sort_edges, NULL);
  sort_edges (self->labels, NULL);
  return self;
}

static void
edges_free (gpointer data)
{
  StrataEdges *self = data;

  g_ptr_array_unref (self->collections);
  free_edges (self->labels);
  g_free (self);
}

const StrataEdges *
strata_edges_get (StrataProfile *profile)
{
  return strata_profile_get_derived (profile, "edges", edges_new, NULL, edges_free, NULL, NULL);
}

static gsize
count_up_to (const GArray *edges, gint64 time)
{
  return edges != NULL ? strata_count_at_most ((const gint64 *) edges->data, edges->len, sizeof (StrataSortEntry), time)
                       : 0;
}

static gint64
find_next_in (const GArray *edges, gint64 time)
{
  gsize n_past = count_up_to (edges, time);

  return edges != NULL && n_past < edges->len ? g_array_index (edges, StrataSortEntry, n_past).key : G_MAXINT64;
}

static gint64
find_next_of_samples (const StrataProfile *profile, guint32 index, gint64 time)
{
  const StrataProcess *process = strata_profile_get_process (profile, index);

  if (process->n_samples == 0)
    return G_MAXINT64;

  const StrataSample *first = strata_profile_get_sample (profile, process->first_sample);
  gsize n_past = strata_count_at_most (&first->end, process->n_samples, sizeof *first, time);
  return time < first->start ? first->start : n_past < process->n_samples ? first[n_past].end : G_MAXINT64;
}

gint64
strata_edges_find_next (const StrataEdges *self, StrataPeriods periods, guint32 process, gint64 time)
{
  const gint64 edges[] = {
    periods & STRATA_PERIOD_SAMPLES ? find_next_of_samples (self->profile, process, time) : G_MAXINT64,
    periods & STRATA_PERIOD_SECONDS ? (strata_second_of (time, 0) + 1) * STRATA_SECOND : G_MAXINT64,
    periods & STRATA_PERIOD_COLLECTIONS ? find_next_in (self->collections->pdata[process], time) : G_MAXINT64,
    periods & STRATA_PERIOD_LABELS ? find_next_in (self->labels, time) : G_MAXINT64,
  };

  return MIN (MIN (edges[0], edges[1]), MIN (edges[2], edges[3]));
}

guint32
strata_edges_find_collection (const StrataEdges *self, guint32 process, gint64 time)
{
  const GArray *edges = self->collections->pdata[process];
  gsize n_before = count_up_to (edges, time - 1);

  return n_before > 0 ? (guint32) g_array_index (edges, StrataSortEntry, n_before - 1).item : STRATA_NONE;
}
