#include "analysis/waits/job-names.h"

static const char *
get_base (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

/* Rates each argument by its base name: the output comes first, then the others in their order, and last those that
 * may be the values of options. */
static GHashTable *
rank_arguments (const char *command)
{
  g_auto (GStrv) words = g_strsplit (command, " ", -1);
  GHashTable *ranks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_words = g_strv_length (words);

  for (guint i = n_words; i-- > 1;)
    if (*words[i] != '-' && !g_str_has_prefix (words[i], "/tmp/cc")
        && GPOINTER_TO_UINT (g_hash_table_lookup (ranks, get_base (words[i]))) != 1)
      g_hash_table_insert (
          ranks, g_strdup (get_base (words[i])),
          GUINT_TO_POINTER (g_str_equal (words[i - 1], "-o") ? 1 : i + 1 + (*words[i - 1] == '-' ? n_words : 0)));
  return ranks;
}

static gpointer
list_job_files (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  guint n_processes = profile->processes->len;
  const char **files = g_new0 (const char *, n_processes + 1);
  g_autofree GHashTable **ranks = g_new0 (GHashTable *, n_processes + 1);
  g_autofree guint *best = g_new0 (guint, n_processes + 1);

  for (guint i = 0; i < profile->descriptors->len; i++)
    {
      const StrataDescriptor *descriptor = strata_profile_get_descriptor (profile, i);
      guint32 process = descriptor->process;

      if (descriptor->opened == STRATA_NOT_RECORDED || process >= n_processes
          || strata_profile_get_process (profile, process)->command == NULL)
        continue;
      if (ranks[process] == NULL)
        ranks[process] = rank_arguments (strata_profile_get_process (profile, process)->command);

      const char *base = get_base (strata_profile_get_file (profile, descriptor->file)->name);
      guint rank = GPOINTER_TO_UINT (g_hash_table_lookup (ranks[process], base));
      if (rank != 0 && *base != '\0' && (best[process] == 0 || rank < best[process]))
        {
          best[process] = rank;
          files[process] = base;
        }
    }
  for (guint i = 0; i < n_processes; i++)
    g_clear_pointer (&ranks[i], g_hash_table_unref);
  return files;
}

const char *const *
strata_get_job_files (StrataProfile *profile)
{
  return strata_profile_get_derived (profile, "job-files", list_job_files, NULL, g_free, NULL, NULL);
}
