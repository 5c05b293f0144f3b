#include "readers/hpctoolkit/threads.h"

#include <glib/gi18n-lib.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define NO_EVENTS N_ ("An HPCToolkit database has no single events. “strata record” records them.")

static const StrataCollector hpcrun = {
  { [STRATA_KIND_CLOCK] = NO_EVENTS,
    [STRATA_KIND_IO] = NO_EVENTS,
    [STRATA_KIND_HEAP] = N_ ("An HPCToolkit database has no single events. “strata record --heap” records them."),
    [STRATA_KIND_WAIT] = NO_EVENTS,
    [STRATA_KIND_TRACE] = N_ ("“hpcrun -t” records traces.") },
  .has_ranks = TRUE,
};

static gint64
get_process_key (const HpcThread *thread)
{
  return thread->rank >= 0 ? thread->rank : -2 - thread->node;
}

static int
compare_threads (gconstpointer first, gconstpointer second)
{
  const HpcThread *a = first, *b = second;

  if (a->rank != b->rank)
    return COMPARE (a->rank, b->rank);
  if (get_process_key (a) != get_process_key (b))
    return COMPARE (a->node, b->node);
  return a->is_gpu != b->is_gpu ? COMPARE (a->is_gpu, b->is_gpu) : COMPARE (a->order, b->order);
}

/* @prefix tells the process from the database's others, or is NULL if there are none. */
static void
add_process (HpcDatabase *database, gint64 rank, const char *prefix)
{
  StrataProfile *profile = database->profile;
  const char *name = database->title != NULL ? database->title : database->name;
  StrataProcess process = {
    .run = database->run,
    .parent = STRATA_NONE,
    .number = profile->processes->len + 1,
    .pid = MAX (rank, 0),
    .name = name,
    .label = prefix != NULL ? prefix : name,
    .command = name,
    .experiment = database->name,
    .first_sample = profile->samples->len,
    .collector = &hpcrun,
  };

  g_array_append_val (profile->processes, process);
}

static const char *
get_prefix (HpcDatabase *database, const HpcThread *thread)
{
  const HpcThread *first = hpc_database_get_thread (database, 0);
  const HpcThread *last = hpc_database_get_thread (database, database->threads->len - 1);

  if (thread->rank >= 0)
    return strata_profile_intern_printf (database->profile, _ ("Rank %u"), (guint) thread->rank);
  if (thread->node >= 0 && get_process_key (first) != get_process_key (last))
    return strata_profile_intern_printf (database->profile, _ ("Node %u"), (guint) thread->node);
  return NULL;
}

static void
add_threads (HpcDatabase *database)
{
  StrataProfile *profile = database->profile;
  const char *prefix = NULL;
  guint32 number = 0;

  for (guint i = 0; i < database->threads->len; i++)
    {
      HpcThread *source = hpc_database_get_thread (database, i);

      if (i == 0 || get_process_key (source) != get_process_key (source - 1))
        {
          prefix = get_prefix (database, source);
          number = 0;
          add_process (database, source->rank, prefix);
        }

      const char *label =
          prefix != NULL ? strata_profile_intern_printf (profile, "%s %s", prefix, source->label) : source->label;
      StrataThread thread = { profile->processes->len - 1, ++number, source->number, label, label };

      source->profile_thread = profile->threads->len;
      g_array_append_val (profile->threads, thread);
    }
}

guint32
hpc_add_threads (HpcDatabase *database)
{
  StrataProfile *profile = database->profile;
  guint32 first = profile->processes->len;

  g_assert_cmpuint (database->run + 1, ==, profile->runs->len);
  g_array_sort (database->threads, compare_threads);
  add_threads (database);
  if (database->threads->len == 0)
    add_process (database, -1, NULL);

  strata_profile_add_fact (profile, first, "title", _ ("Title"), database->title);
  strata_profile_add_fact (
      profile, first, "format", _ ("Format"),
      strata_profile_intern_printf (profile, _ ("HPCToolkit database, version %s"), database->version));
  return first;
}

void
hpc_mark_measured (HpcDatabase *database)
{
  StrataProfile *profile = database->profile;
  const StrataMetric *trace = strata_profile_find_metric (profile, "tracetime");

  for (guint32 process = profile->processes->len; process-- > 0;)
    {
      if (strata_profile_get_process (profile, process)->run != database->run)
        break;
      for (guint i = 0; i < database->metrics->len; i++)
        strata_profile_set_measured (profile, process, hpc_database_get_metric (database, i)->index, TRUE);
      if (trace != NULL && strata_profile_get_run (profile, database->run)->end > 0)
        strata_profile_set_measured (profile, process, strata_profile_get_metric_index (profile, trace), TRUE);
    }
}
