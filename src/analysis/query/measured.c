#include "analysis/query/measured.h"

#include "profile/heap-size.h"

#include <glib/gi18n-lib.h>

gboolean
strata_query_measures (StrataQuery *query, const StrataMetric *metric)
{
  return strata_query_get_measured (query)
      ->is_measured[strata_profile_get_metric_index (strata_query_get_profile (query), metric)];
}

gboolean
strata_query_records_kind (StrataQuery *query, StrataKind kind)
{
  const StrataProfile *profile = strata_query_get_profile (query);

  for (guint i = 0; i < profile->metrics->len; i++)
    if (strata_profile_get_metric (profile, i)->kind == kind && strata_query_get_measured (query)->is_measured[i])
      return TRUE;
  return FALSE;
}

const StrataMetricGroup *
strata_query_find_group (StrataQuery *query, const StrataMetric *metric)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  const StrataMeasured *measured = strata_query_get_measured (query);
  const StrataMetric *own =
      metric != NULL && measured->n_groups > 0 ? strata_profile_find_metric (profile, metric->id) : NULL;
  guint32 group = own != NULL ? measured->group_of[strata_profile_get_metric_index (profile, own)] : STRATA_NONE;

  return group != STRATA_NONE ? &measured->groups[group] : NULL;
}

static gboolean
has_whole_kind (StrataQuery *query, const StrataMetricGroup *group, StrataKind kind)
{
  const StrataProfile *profile = strata_query_get_profile (query);

  for (guint i = 0; i < profile->metrics->len; i++)
    {
      const StrataMetric *metric = strata_profile_get_metric (profile, i);

      if (metric->kind == kind && strata_query_measures (query, metric)
          && strata_query_find_group (query, metric) != group)
        return FALSE;
    }
  return TRUE;
}

/* Lists the group's metrics. A kind is named in place of all its metrics, and a metric in place of its parts. */
static char *
name_group (StrataQuery *query, const StrataMetricGroup *group)
{
  const guint most_names = 6;
  const StrataProfile *profile = strata_query_get_profile (query);
  GString *names = g_string_new (NULL);
  StrataKinds named = 0;

  for (guint i = 0, n_names = 0; i < profile->metrics->len && n_names <= most_names; i++)
    {
      const StrataMetric *metric = strata_profile_get_metric (profile, i);
      const StrataMetric *whole = metric->whole != NULL ? strata_profile_find_metric (profile, metric->whole) : NULL;

      if (strata_query_find_group (query, metric) != group || strata_query_find_group (query, whole) == group
          || (named & STRATA_KIND_BIT (metric->kind)))
        continue;

      gboolean by_kind = !strata_kinds[metric->kind].has_own_metrics && has_whole_kind (query, group, metric->kind);
      named |= by_kind ? STRATA_KIND_BIT (metric->kind) : 0;
      g_string_append_printf (names, "%s%s", n_names > 0 ? ", " : "",
                              n_names == most_names ? "…"
                              : by_kind             ? _ (strata_kinds[metric->kind].title)
                                                    : metric->title);
      n_names++;
    }
  return g_string_free (names, FALSE);
}

void
strata_query_warn_of_group (StrataQuery *query, const StrataMetricGroup *group, StrataWarnings *warnings)
{
  g_autofree char *names = name_group (query, group);

  strata_warnings_add (warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "partly-recorded",
                       _ ("Only %u of %u processes measured these throughout, so their sums leave out the rest: %s."),
                       group->n_processes, strata_query_get_measured (query)->n_processes, names);
}

gboolean
strata_query_lacks_collections (StrataQuery *query)
{
  const StrataProfile *profile = strata_query_get_profile (query);

  for (guint i = 0; i < profile->mappings->len; i++)
    {
      const StrataMapping *mapping = &g_array_index (profile->mappings, StrataMapping, i);

      if (strata_query_get_measured (query)->in_scope[mapping->process]
          && !strata_profile_get_process (profile, mapping->process)->has_java
          && g_str_equal (strata_profile_get_object (profile, mapping->object)->name, "libjvm.so"))
        return TRUE;
    }
  return FALSE;
}

void
strata_warn_of_unrecorded_collections (StrataQuery *query, StrataWarnings *warnings)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  gboolean any_recorded = FALSE;

  for (guint i = 0; i < profile->processes->len; i++)
    any_recorded |= strata_query_get_measured (query)->in_scope[i] && strata_profile_get_process (profile, i)->has_java;
  if (!any_recorded || strata_query_lacks_collections (query))
    strata_warnings_add (
        warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "not-recorded",
        _ ("Garbage collections were not recorded, so there may have been any number. For Java, “gprofng "
           "collect app -j on” records them."));
}

gboolean
strata_query_lacks_frees (StrataQuery *query)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  guint allocations = strata_profile_get_metric_index (profile, strata_profile_find_metric (profile, "heapalloccnt"));

  for (guint32 i = 0; i < profile->processes->len; i++)
    if (strata_query_get_measured (query)->in_scope[i] && strata_profile_measures (profile, i, allocations)
        && !strata_profile_knows_frees (profile, i))
      return TRUE;
  return FALSE;
}

void
strata_warn_of_unrecorded_frees (StrataQuery *query, StrataSeverity severity, StrataWarnings *warnings)
{
  if (!strata_query_lacks_frees (query))
    return;
  if (strata_query_measures (query, strata_profile_find_metric (strata_query_get_profile (query), "heapleakbytes")))
    strata_warnings_add (
        warnings, severity, STRATA_HEAP_KINDS, "partly-recorded",
        _ ("Leaks and the heap’s size leave out the processes whose frees may have bypassed the recorder."));
  else
    strata_warnings_add (
        warnings, severity, STRATA_HEAP_KINDS, "not-recorded",
        _ ("Leaks and the heap’s size were not recorded, because frees may have bypassed the recorder."));
}
