#include "analysis/query/record-filters.h"

#include "base/text.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

char *
strata_sample_describe (const StrataProfile *profile, guint32 sample)
{
  const StrataSample *record = strata_profile_get_sample (profile, sample);

  if (profile->processes->len == 1)
    return g_strdup_printf (_ ("Sample %u"), record->number);
  return g_strdup_printf (_ ("Sample %u of %s"), record->number,
                          strata_profile_get_process_label (profile, record->process));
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

char *
strata_file_dup_filter (const StrataProfile *profile, guint32 file)
{
  const char *name = strata_profile_get_file (profile, file)->name;
  g_autofree char *quoted = strata_text_quote (name);
  g_autoptr (GString) others = g_string_new (NULL);

  /* FILE matches labels too, and this file may be named like the label of others. */
  for (guint32 i = 0; i < profile->files->len; i++)
    if (i != file && g_strcmp0 (strata_profile_get_file (profile, i)->label, name) == 0)
      {
        g_autofree char *other = strata_text_quote (strata_profile_get_file (profile, i)->name);

        g_string_append_printf (others, "%s%s", others->len > 0 ? ", " : "", other);
      }
  if (others->len > 0)
    return g_strdup_printf ("FILE == %s && !(FILE IN (%s))", quoted, others->str);
  return g_strdup_printf ("FILE == %s", quoted);
}
