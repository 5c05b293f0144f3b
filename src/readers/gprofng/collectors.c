#include "readers/gprofng/collectors.h"

#include "format/wrapper-names.h"
#include "readers/common/own-collectors.h"
#include "readers/gprofng/strata-tsv.h"

#include <glib/gi18n-lib.h>

/* Those that move or flush data come first, since a message names only the first few. */
static const StrataUntracedCall gprofng_untraced_calls[] = {
  { "pwrite64", TRUE }, { "pread64", TRUE },  { "fdatasync", TRUE },  { "preadv", TRUE },
  { "pwritev", TRUE },  { "preadv64", TRUE }, { "pwritev64", TRUE },  { "preadv2", TRUE },
  { "pwritev2", TRUE }, { "sendfile", TRUE }, { "sendfile64", TRUE }, { "copy_file_range", TRUE },
  { "splice", TRUE },   { "send" },           { "sendto" },           { "sendmsg" },
  { "recv" },           { "recvfrom" },       { "recvmsg" },          { "__read_chk" },
  { "__pread_chk" },    { "__pread64_chk" },  { "__fread_chk" },      { "__fprintf_chk" },
  { "open64" },         { "openat64" },       { "fopen64" },          { "creat64" },
  { "__open_2" },       { "__open64_2" },     { "__openat_2" },       { NULL },
};

static char *
describe_gprofng_untraced (const char *objects, const char *calls)
{
  return g_strdup_printf (_ ("Some I/O may be missing or unnamed: gprofng does not trace calls that %s can make (%s)."),
                          objects, calls);
}

static const StrataCollector gprofng = {
  { [STRATA_KIND_CLOCK] = N_ ("Record again with “gprofng collect app -p on”, or with “strata record”."),
    [STRATA_KIND_IO] = N_ ("Record again with “gprofng collect app -i on”, or with “strata record”."),
    [STRATA_KIND_HEAP] = N_ ("Record again with “gprofng collect app -H on”, or with “strata record --heap”."),
    [STRATA_KIND_WAIT] = N_ ("Record again with “gprofng collect app -s on”, or with “strata record”.") },
  N_ ("Record a longer run, or use “strata record”, which measures brief ones too."),
  .untraced_calls = gprofng_untraced_calls,
  .describe_untraced = describe_gprofng_untraced,
};

/* The first row whose prefix fits a file's name describes it. */
static const struct
{
  const char *prefix;
  StrataCollectorLibrary library;
} libraries[] = {
  { "libgp-collector", { strata_wrapper_names, .has_other_entries = TRUE } },
  { "libgp-", { strata_wrapper_names } },
  /* Strata's recorder counts tracing with the call, and has a stack of it only by chance. gprofng's collector has a
   * cost of its own. */
  { "libstrata-", { strata_wrapper_names, .counts_with_call = TRUE } },
};

const StrataCollectorLibrary *
strata_collector_find_library (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (libraries); i++)
    if (g_str_has_prefix (name, libraries[i].prefix))
      return &libraries[i].library;
  return NULL;
}

static gboolean
run_has_line (const StrataRecording *recording, const char *keyword)
{
  const StrataExperiment *top = recording->experiments->pdata[0];

  return strata_experiment_is_from_strata (top) && strata_tsv_has_line (top->tsv, keyword);
}

const StrataCollector *
strata_collector_find (const StrataExperiment *experiment)
{
  if (!strata_experiment_is_from_strata (experiment))
    return strata_experiment_is_export (experiment) ? &strata_launched_collector : &gprofng;
  if (strata_tsv_has_line (experiment->tsv, "untraced"))
    return &strata_untraced_collector;
  return run_has_line (experiment->recording, "attached") ? &strata_attached_collector : &strata_launched_collector;
}

gboolean
strata_collector_is_vfork (const StrataExperiment *experiment)
{
  /* A child of a real fork registers with the recorder, and then always has a file for its waits. */
  const StrataMetric *waits = strata_profile_find_metric (experiment->profile, "sync");

  return experiment->is_fork && strata_collector_find (experiment) == &strata_launched_collector
         && !strata_profile_measures (experiment->profile, experiment->process,
                                      strata_profile_get_metric_index (experiment->profile, waits));
}

void
strata_collector_unmark_hidden_waits (const StrataRecording *recording)
{
  /* The activities that look like plain Sleep unless the kernel shows why a thread waits. */
  const guint32 needs_kernel =
      (1u << STRATA_ACTIVITY_WAIT_CPU) - (1u << STRATA_ACTIVITY_LOCK) - (1u << STRATA_ACTIVITY_SLEEP);

  if (!run_has_line (recording, "refused"))
    return;
  for (guint i = 0; i < recording->experiments->len; i++)
    {
      const StrataExperiment *experiment = recording->experiments->pdata[i];

      if ((experiment->activities & needs_kernel) || !(experiment->activities & 1u << STRATA_ACTIVITY_SLEEP))
        continue;
      for (guint activity = 0; activity < STRATA_N_ACTIVITIES; activity++)
        if (needs_kernel & 1u << activity)
          strata_experiment_set_measured (experiment, strata_activities[activity].id, FALSE);
    }
}
