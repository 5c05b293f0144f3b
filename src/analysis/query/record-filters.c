#include "analysis/query/record-filters.h"

#include <glib/gi18n-lib.h>

char *
strata_sample_describe (const StrataProfile *profile, guint32 sample)
{
  const StrataSample *record = strata_profile_get_sample (profile, sample);

  if (profile->processes->len == 1)
    return g_strdup_printf (_ ("Sample %u"), record->number);
  return g_strdup_printf (_ ("Sample %u of %s"), record->number,
                          strata_profile_get_process (profile, record->process)->label);
}

char *
strata_sample_dup_filter (const StrataProfile *profile, guint32 sample)
{
  const StrataSample *record = strata_profile_get_sample (profile, sample);

  if (profile->processes->len == 1)
    return g_strdup_printf ("SAMPLE_MAP == %u", record->number);
  return g_strdup_printf ("PROCESS_INDEX == %u && SAMPLE_MAP == %u", record->process, record->number);
}

char *
strata_thread_dup_filter (const StrataProfile *profile, guint32 thread)
{
  return g_strdup_printf ("THREAD_INDEX == %u", thread);
}

char *
strata_process_dup_filter (const StrataProfile *profile, guint32 process)
{
  return g_strdup_printf ("PROCESS_INDEX == %u", process);
}
