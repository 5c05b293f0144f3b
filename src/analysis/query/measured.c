#include "analysis/query/measured.h"

#include "analysis/filter/filter.h"

#include <glib/gi18n-lib.h>

/* A process's threads are next to each other. One that has none gets a number that no thread has. */
static StrataRange *
list_threads (const StrataProfile *profile)
{
  StrataRange *threads = g_new0 (StrataRange, profile->processes->len + 1);

  for (guint i = 0; i < profile->processes->len; i++)
    threads[i] = (StrataRange){ STRATA_NONE, (gint64) STRATA_NONE + 1 };
  for (guint i = 0; i < profile->threads->len; i++)
    {
      StrataRange *own = &threads[strata_profile_get_thread (profile, i)->process];

      *own = (StrataRange){ MIN (own->start, i), i + 1 };
    }
  return threads;
}

static gboolean
may_keep (const StrataQuery *query, guint32 index, StrataRange threads)
{
  const StrataProcess *process = strata_profile_get_process (strata_query_get_profile (query), index);
  const StrataFilter *filter = strata_query_get_filter (query);
  StrataRange range = strata_query_get_range (query);

  if (process->start >= range.end || process->end < range.start)
    return FALSE;
  for (guint kind = 0; filter != NULL && kind < STRATA_N_KINDS; kind++)
    if (strata_filter_may_keep_threads (filter, kind, index, threads))
      return TRUE;
  return filter == NULL;
}

static guint8 *
find_scope (const StrataQuery *query)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  g_autofree StrataRange *threads = list_threads (profile);
  guint8 *in_scope = g_new0 (guint8, profile->processes->len + 1);
  gboolean any = FALSE;

  for (guint i = 0; i < profile->processes->len; i++)
    any |= in_scope[i] = may_keep (query, i, threads[i]);
  return any ? in_scope : memset (in_scope, TRUE, profile->processes->len);
}

/* How many processes have an image for which @images is set. */
static guint
count_processes (const StrataProfile *profile, const guint8 *images)
{
  g_autofree guint8 *is_counted = g_new0 (guint8, profile->processes->len + 1);
  guint count = 0;

  for (guint32 i = 0; i < profile->processes->len; i++)
    for (guint32 image = i; images[i] && !is_counted[image];)
      {
        const StrataProcess *process = strata_profile_get_process (profile, image);

        is_counted[image] = TRUE;
        count += !process->is_exec;
        image = process->is_exec ? process->parent : image;
      }
  return count;
}

/* @groups maps the images that lack a group's metrics, as GBytes, to its index. */
static void
place_metric (StrataMeasured *self, const StrataProfile *profile, guint metric, GHashTable *groups)
{
  guint n_images = profile->processes->len;
  g_autofree guint8 *lacking = g_new0 (guint8, n_images + 1);
  gpointer group;

  for (guint i = 0; i < n_images; i++)
    if (self->in_scope[i])
      {
        gboolean measures = strata_profile_measures (profile, i, metric);

        /* Whether the recorder sees a vfork at all is chance, so it must not decide whether a sum is complete. */
        lacking[i] = !measures && !strata_profile_get_process (profile, i)->is_vfork;
        self->is_measured[metric] |= measures;
      }
  if (!self->is_measured[metric] || memchr (lacking, TRUE, n_images) == NULL)
    return;

  g_autoptr (GBytes) key = g_bytes_new (lacking, n_images);
  if (!g_hash_table_lookup_extended (groups, key, NULL, &group))
    {
      group = GUINT_TO_POINTER (self->n_groups);
      g_hash_table_insert (groups, g_bytes_ref (key), group);
      self->groups[self->n_groups++] =
          (StrataMetricGroup){ metric, self->n_processes - count_processes (profile, lacking) };
    }
  self->group_of[metric] = GPOINTER_TO_UINT (group);
}

StrataMeasured *
strata_measured_new (const StrataQuery *query)
{
  const StrataProfile *profile = strata_query_get_profile (query);
  g_autoptr (GHashTable) groups =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  StrataMeasured *self = g_new0 (StrataMeasured, 1);

  self->in_scope = find_scope (query);
  self->n_processes = count_processes (profile, self->in_scope);
  self->is_measured = g_new0 (guint8, profile->metrics->len);
  self->group_of = g_new (guint32, profile->metrics->len);
  self->groups = g_new (StrataMetricGroup, profile->metrics->len);
  for (guint metric = 0; metric < profile->metrics->len; metric++)
    {
      self->group_of[metric] = STRATA_NONE;
      if (strata_profile_get_metric (profile, metric)->recorded)
        place_metric (self, profile, metric, groups);
    }
  return self;
}

void
strata_measured_free (StrataMeasured *self)
{
  g_free (self->in_scope);
  g_free (self->is_measured);
  g_free (self->group_of);
  g_free (self->groups);
  g_free (self);
}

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

/* A kind stands for all its metrics, and a whole for its parts. */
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

      gboolean by_kind = metric->kind < STRATA_KIND_COUNTER && has_whole_kind (query, group, metric->kind);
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
