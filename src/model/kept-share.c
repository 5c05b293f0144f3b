#include "model/kept-share.h"

#include "analysis/query/scan.h"
#include "base/units.h"

#include <glib/gi18n.h>

static void
count_batch (StrataBatch *batch, gpointer count)
{
  g_atomic_pointer_add ((gsize *) count, batch->n_events);
}

static gpointer
describe_kept_share (gpointer query, GCancellable *cancellable, GError **error)
{
  StrataProfile *profile = strata_query_get_profile (query);
  StrataRange range = strata_query_get_range (query);
  gint64 end = strata_profile_get_end (profile);
  guint64 n_events = 0;
  gsize n_kept = 0;

  if (strata_query_get_filter (query) == NULL)
    {
      gint64 length = MAX (MIN (range.end, end) - MAX (range.start, 0), 0);
      g_autofree char *share = strata_format_share ((double) length / (double) MAX (end, 1));

      return strata_query_has_range (query) ? g_strdup_printf (_ ("%s of the run"), share) : g_strdup ("");
    }
  /* A share of the events would say nothing of a path. */
  if (strata_query_get_tested_path (query) != NULL)
    return g_strdup ("");
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    {
      const StrataEvents *events = strata_query_get_events (query, kind, 0);

      /* Events that are read on demand would have to be read just to be counted. */
      if (events != NULL && events->load != NULL)
        return g_strdup ("");
      n_events += events != NULL ? strata_events_count (events) : 0;
      if (!strata_scan (query, events, NULL, count_batch, &n_kept, cancellable, error))
        return NULL;
    }

  g_autofree char *share = strata_format_share ((double) n_kept / (double) MAX (n_events, 1));
  return g_strdup_printf (_ ("%s of the events"), share);
}

const StrataWork strata_kept_share_work = { describe_kept_share, (GDestroyNotify) strata_query_unref, g_free };
