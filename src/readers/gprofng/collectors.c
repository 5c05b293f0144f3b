#include "readers/gprofng/collectors.h"

#include "readers/gprofng/extras.h"

#include <glib/gi18n-lib.h>

static const StrataCollector gprofng = {
  { [STRATA_KIND_CLOCK] = N_ ("Record again with “gprofng collect app -p on”, or with “strata record”."),
    [STRATA_KIND_IO] = N_ ("Record again with “gprofng collect app -i on”, or with “strata record”."),
    [STRATA_KIND_HEAP] = N_ ("Record again with “gprofng collect app -H on”, or with “strata record --heap”."),
    [STRATA_KIND_WAIT] = N_ ("Record again with “gprofng collect app -s on”, or with “strata record”.") },
  N_ ("Record a longer run, or use “strata record”, which measures brief ones too."),
  .misses_io_calls = TRUE,
};

static const StrataCollector launched = {
  { [STRATA_KIND_IO] = N_ ("Record again without “--no-io”."),
    [STRATA_KIND_HEAP] = N_ ("Record again with “strata record --heap”.") },
};

#define NEEDS_LIBRARY                                                                                                  \
  N_ ("Strata traces calls only in a dynamically linked program that keeps LD_PRELOAD in its environment.")

static const StrataCollector untraced = {
  { [STRATA_KIND_IO] = NEEDS_LIBRARY, [STRATA_KIND_HEAP] = NEEDS_LIBRARY, [STRATA_KIND_WAIT] = NEEDS_LIBRARY },
};

#define NEEDS_LAUNCH N_ ("“--pid” records only thread states. Start the program with “strata record” instead.")

static const StrataCollector attached = {
  { [STRATA_KIND_IO] = NEEDS_LAUNCH,
    [STRATA_KIND_HEAP] =
        N_ ("“--pid” records only thread states. Start the program with “strata record --heap” instead."),
    [STRATA_KIND_WAIT] = NEEDS_LAUNCH },
};

static gboolean
run_has_line (const StrataRecording *recording, const char *keyword)
{
  const StrataExperiment *top = recording->experiments->pdata[0];

  return top->extras != NULL && strata_extras_has_line (top->extras, keyword);
}

const StrataCollector *
strata_collector_find (const StrataExperiment *experiment)
{
  if (experiment->extras == NULL)
    return &gprofng;
  if (strata_extras_has_line (experiment->extras, "untraced"))
    return &untraced;
  return run_has_line (experiment->recording, "attached") ? &attached : &launched;
}

gboolean
strata_collector_is_vfork (const StrataExperiment *experiment)
{
  /* A child of fork announces itself, and then always has a file for its waits. */
  const StrataMetric *waits = strata_profile_find_metric (experiment->profile, "sync");

  return experiment->is_fork && strata_collector_find (experiment) == &launched
         && !strata_profile_measures (experiment->profile, experiment->process,
                                      strata_profile_get_metric_index (experiment->profile, waits));
}

void
strata_collector_note_refusals (const StrataRecording *recording)
{
  /* Those that only a look into the kernel tells from plain Sleep. */
  const guint32 told_apart =
      (1u << STRATA_ACTIVITY_WAIT_CPU) - (1u << STRATA_ACTIVITY_LOCK) - (1u << STRATA_ACTIVITY_SLEEP);

  if (!run_has_line (recording, "refused"))
    return;
  for (guint i = 0; i < recording->experiments->len; i++)
    {
      const StrataExperiment *experiment = recording->experiments->pdata[i];

      if ((experiment->activities & told_apart) || !(experiment->activities & 1u << STRATA_ACTIVITY_SLEEP))
        continue;
      for (guint activity = 0; activity < STRATA_N_ACTIVITIES; activity++)
        if (told_apart & 1u << activity)
          strata_experiment_set_measured (experiment, strata_activities[activity].term.id, FALSE);
    }
}
