#include "readers/strata/job.h"

#include "base/input.h"

#include <glib/gi18n-lib.h>

#define MAX_JOB_FILE 65536
#define SIZE_LABEL "\nranks="
/* Ranks start within this long of one another. A clock that nothing synchronizes and that says otherwise is wrong. */
#define LONGEST_LAUNCH (60 * STRATA_SECOND)
#define LONGEST_DELAY (24 * 60 * LONGEST_LAUNCH)
#define MOST_NAMED_HOSTS 16

static char *
dup_job_text (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, STRATA_JOB_FILE, NULL);
  g_autoptr (GBytes) bytes = strata_input_load (path, MAX_JOB_FILE, NULL);
  const char *text = bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL;

  return text != NULL && g_str_has_prefix (text, STRATA_JOB_MAGIC) ? g_strdup (text) : NULL;
}

static gboolean
parse_rank (const char *name, guint64 *rank)
{
  return g_str_has_prefix (name, STRATA_RANK_PREFIX)
         && g_ascii_string_to_unsigned (name + strlen (STRATA_RANK_PREFIX), 10, 0, STRATA_MAX_RANKS - 1, rank, NULL);
}

gboolean
strata_folder_is_job (const char *folder)
{
  g_autofree char *text = dup_job_text (folder);
  g_autofree char *first = g_build_filename (folder, STRATA_RANK_PREFIX "0", NULL);

  return text != NULL || (g_str_has_suffix (folder, ".er") && strata_folder_is_part (first));
}

gboolean
strata_folder_is_in_job (const char *folder)
{
  g_autofree char *absolute = g_canonicalize_filename (folder, NULL);
  g_autofree char *name = g_path_get_basename (absolute);
  g_autofree char *parent = g_path_get_dirname (absolute);
  guint64 rank;

  return parse_rank (name, &rank) && strata_folder_is_job (parent);
}

GArray *
strata_job_list_members (StrataLoad *load, const char *folder, const char *name, guint32 *n_ranks, GError **error)
{
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (StrataJobMember));
  g_autoptr (GPtrArray) names = strata_input_list (folder);
  g_autofree char *text = dup_job_text (folder);
  const char *size = text != NULL ? strstr (text, SIZE_LABEL) : NULL;
  g_autoptr (GError) cause = NULL;
  guint64 rank;

  *n_ranks = size != NULL ? MIN (g_ascii_strtoull (size + strlen (SIZE_LABEL), NULL, 10), STRATA_MAX_RANKS) : 0;
  for (guint i = 0; i < names->len && !g_cancellable_set_error_if_cancelled (load->cancellable, error); i++)
    if (parse_rank (names->pdata[i], &rank))
      {
        g_autofree char *path = g_build_filename (folder, names->pdata[i], NULL);
        StrataJobMember member = { { strata_profile_intern_path (load->profile, path),
                                     strata_profile_intern_printf (load->profile, "%s/%s", name,
                                                                   (char *) names->pdata[i]),
                                     folder, (gint64) rank } };

        g_clear_error (&cause);
        if (strata_recording_part_read_clock (load, &member.part, &member.clock, &cause))
          g_array_append_val (members, member);
        else
          strata_warnings_add (load->profile->warnings, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "rank-unreadable",
                               _ ("A rank is left out. %s"), cause->message);
      }
  if (g_cancellable_is_cancelled (load->cancellable))
    return NULL;
  if (members->len == 0)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("The job “%s” has no rank that can be read. %s"), name,
                 cause != NULL ? cause->message : _ ("Its command may not have started."));
  return members->len > 0 ? g_steal_pointer (&members) : NULL;
}

static gint64
get_wall_start (const StrataJobMember *member)
{
  return member->clock.start + member->clock.wall_offset;
}

/* Ranks under one kernel read the same time of day, whatever their hosts are called. */
static gboolean
share_clock (const StrataJobMember *a, const StrataJobMember *b)
{
  return a->clock.boot != NULL && a->clock.boot == b->clock.boot;
}

static gboolean
has_wrong_clock (const StrataJobMember *member, const StrataJobMember *first)
{
  gint64 apart = ABS (get_wall_start (member) - get_wall_start (first));

  return apart > LONGEST_DELAY
         || (apart > LONGEST_LAUNCH && !share_clock (member, first)
             && (member->clock.wall_error == 0 || first->clock.wall_error == 0));
}

void
strata_job_align_clocks (GArray *members)
{
  StrataJobMember *all = (StrataJobMember *) members->data;
  gint64 earliest = 0;

  for (guint i = 0; i < members->len; i++)
    {
      all[i].part.delay = has_wrong_clock (&all[i], all) ? 0 : get_wall_start (&all[i]) - get_wall_start (all);
      earliest = MIN (earliest, all[i].part.delay);
    }
  for (guint i = 0; i < members->len; i++)
    all[i].part.delay -= earliest;
}

/* Two hosts can each be off by their own error, and their clocks then run at different rates. */
void
strata_job_describe_clocks (const GArray *members, StrataProfile *profile, guint32 process)
{
  const StrataJobMember *all = (const StrataJobMember *) members->data, *unsynchronized = NULL, *wrong = NULL;
  gint64 largest = 0, latest = 0;
  StrataRange drifts = { all->clock.wall_drift, all->clock.wall_drift };
  gboolean has_one_clock = TRUE;

  for (const StrataJobMember *member = all; member < all + members->len; member++)
    {
      has_one_clock &= member == all || share_clock (member, all);
      unsynchronized = unsynchronized == NULL && member->clock.wall_error == 0 ? member : unsynchronized;
      wrong = has_wrong_clock (member, all) ? member : wrong;
      largest = MAX (largest, member->clock.wall_error);
      latest = MAX (latest, member->part.delay);
      drifts =
          (StrataRange){ MIN (drifts.start, member->clock.wall_drift), MAX (drifts.end, member->clock.wall_drift) };
    }

  const StrataJobMember *doubtful = wrong != NULL ? wrong : has_one_clock ? NULL : unsynchronized;
  g_autofree char *error = strata_format_value (
      STRATA_UNIT_NS, MAX ((has_one_clock ? 0 : 2 * largest) + MIN (drifts.end - drifts.start, LONGEST_DELAY), 1000));
  g_autofree char *spread = strata_format_value (STRATA_UNIT_NS, latest);
  const char *host = doubtful != NULL && doubtful->clock.host != NULL ? doubtful->clock.host : "?";
  g_autofree char *message =
      wrong != NULL
          ? g_strdup_printf (_ ("The clock of “%s” is far off, so its ranks are taken to have started with the first. "
                                "Times may differ between hosts by as much as their ranks' starts did."),
                             host)
      : doubtful != NULL
          ? g_strdup_printf (_ ("Hosts are aligned by their time of day, whose error is not known, because nothing "
                                "synchronizes it on “%s”. By those clocks, all ranks started within %s."),
                             host, spread)
          : g_strdup_printf (_ ("The clocks of the ranks are aligned by their time of day, to within %s."), error);

  strata_profile_add_fact (profile, process, "clock-error", _ ("Error Between Clocks"),
                           doubtful == NULL ? error : _ ("not known"));
  strata_warnings_add (profile->warnings, doubtful == NULL ? STRATA_SEVERITY_NOTE : STRATA_SEVERITY_WARNING,
                       STRATA_ALL_KINDS, doubtful == NULL ? "clocks-aligned" : "clocks-uncertain", "%s: %s",
                       strata_profile_get_run (profile, strata_profile_get_process (profile, process)->run)->name,
                       message);
}

void
strata_run_describe_ranks (StrataProfile *profile, guint32 first_process)
{
  const StrataRun *run = strata_profile_get_run (profile, strata_profile_get_process (profile, first_process)->run);
  g_autoptr (GHashTable) ranks = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) hosts = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) names = g_string_new (NULL);
  gboolean has_srun = FALSE;

  for (guint32 i = first_process; i < profile->processes->len; i++)
    {
      const StrataProcess *process = strata_profile_get_process (profile, i);

      has_srun |= g_strcmp0 (process->name, "srun") == 0;
      if (process->is_in_rank)
        g_hash_table_add (ranks, GUINT_TO_POINTER (process->rank));
      if (process->host != NULL && g_hash_table_add (hosts, (gpointer) process->host)
          && g_hash_table_size (hosts) <= MOST_NAMED_HOSTS + 1)
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                                g_hash_table_size (hosts) > MOST_NAMED_HOSTS ? "…" : process->host);
    }
  if (run->n_ranks == 0 && has_srun)
    strata_warnings_add (
        profile->warnings, STRATA_SEVERITY_LOSS, STRATA_ALL_KINDS, "ranks-missing",
        _ ("%s: Slurm starts the ranks of “srun” itself, so they were not recorded. Put “strata record” after “srun”."),
        run->name);
  if (run->n_ranks == 0)
    return;
  strata_profile_add_fact (profile, first_process, "ranks", _ ("Ranks"),
                           strata_profile_intern_printf (profile, "%u", run->n_ranks));
  strata_profile_add_fact (profile, first_process, "hosts", _ ("Hosts"), names->len > 0 ? names->str : NULL);
  if (g_hash_table_size (ranks) < run->n_ranks)
    strata_warnings_add (profile->warnings, STRATA_SEVERITY_LOSS, STRATA_ALL_KINDS, "ranks-missing",
                         _ ("%s: It has only %u of the job's %u ranks. To record those on all hosts, put “strata "
                            "record” after the launcher, and write to a shared file system."),
                         run->name, g_hash_table_size (ranks), run->n_ranks);
}
