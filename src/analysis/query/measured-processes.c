#include "analysis/query/measured-processes.h"

/* The range of each process's threads, which are next to each other. A process without threads gets a number that no
 * thread has. */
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
may_keep (const StrataProfile *profile, const StrataFilter *filter, StrataRange range, guint32 index,
          StrataRange threads)
{
  const StrataProcess *process = strata_profile_get_process (profile, index);

  if (process->start >= range.end || process->end < range.start)
    return FALSE;
  for (guint kind = 0; filter != NULL && kind < STRATA_N_KINDS; kind++)
    if (strata_filter_may_keep_threads (filter, kind, index, threads))
      return TRUE;
  return filter == NULL;
}

static guint8 *
find_scope (const StrataProfile *profile, const StrataFilter *filter, StrataRange range)
{
  g_autofree StrataRange *threads = list_threads (profile);
  guint8 *in_scope = g_new0 (guint8, profile->processes->len + 1);
  gboolean any = FALSE;

  for (guint i = 0; i < profile->processes->len; i++)
    any |= in_scope[i] = may_keep (profile, filter, range, i, threads[i]);
  return any ? in_scope : memset (in_scope, TRUE, profile->processes->len);
}

/* Counts the processes that have an entry set in @images. A process has one image for each program that it executed. */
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

/* @groups maps the set of images that lack a group's metrics, as GBytes, to the group's index. */
static void
assign_group (StrataMeasured *self, const StrataProfile *profile, guint metric, GHashTable *groups)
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
strata_measured_new (const StrataProfile *profile, const StrataFilter *filter, StrataRange range)
{
  g_autoptr (GHashTable) groups =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  StrataMeasured *self = g_new0 (StrataMeasured, 1);

  self->in_scope = find_scope (profile, filter, range);
  self->n_processes = count_processes (profile, self->in_scope);
  self->is_measured = g_new0 (guint8, profile->metrics->len);
  self->group_of = g_new (guint32, profile->metrics->len);
  self->groups = g_new (StrataMetricGroup, profile->metrics->len);
  for (guint metric = 0; metric < profile->metrics->len; metric++)
    {
      self->group_of[metric] = STRATA_NONE;
      if (strata_profile_get_metric (profile, metric)->recorded)
        assign_group (self, profile, metric, groups);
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
