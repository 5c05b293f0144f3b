#include "readers/strata/job.h"

#include "base/input.h"
#include "base/sort.h"

#include <glib/gi18n-lib.h>

#define MAX_JOB_FILE 65536
#define SIZE_LABEL "\nranks="
/* Ranks start within this long of one another. A clock that nothing synchronizes and that says otherwise is wrong. */
#define LONGEST_LAUNCH (60 * STRATA_SECOND)
#define LONGEST_DELAY (24 * 60 * LONGEST_LAUNCH)
#define MOST_NAMED_HOSTS 16
#define MOST_NAMED_GAPS 8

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
         && (!g_str_has_prefix (name, STRATA_RANK_PREFIX "0") || g_str_equal (name, STRATA_RANK_PREFIX "0"))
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

static gboolean
has_started (const char *folder, const char *name)
{
  g_autofree char *mark = g_build_filename (folder, name, STRATA_NOT_STARTED_FILE, NULL);

  return !g_file_test (mark, G_FILE_TEST_EXISTS);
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
    if (parse_rank (names->pdata[i], &rank) && has_started (folder, names->pdata[i]))
      {
        g_autofree char *path = g_build_filename (folder, names->pdata[i], NULL);
        StrataJobMember member = { { strata_profile_intern_path (load->profile, path),
                                     strata_profile_intern_printf (load->profile, "%s/%s", name,
                                                                   (char *) names->pdata[i]),
                                     folder, (gint64) rank } };

        g_clear_error (&cause);
        if (strata_recording_part_read_clock (load, &member.part, &member.clock, &cause))
          g_array_append_val (members, member);
        else if (!member.clock.is_growing)
          strata_warnings_add (load->profile->warnings, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "rank-unreadable",
                               _ ("A rank is left out. %s"), cause->message);
      }
  if (g_cancellable_is_cancelled (load->cancellable))
    return NULL;
  /* A job of one may only have been the way to reach a host, with the real launcher inside it. */
  if (members->len == 1 && g_array_index (members, StrataJobMember, 0).clock.has_launcher)
    {
      g_array_index (members, StrataJobMember, 0).part.rank = -1;
      *n_ranks = 0;
    }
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

/* Two numbers of a damaged recording may be too far apart for their difference. */
static gint64
subtract_times (gint64 a, gint64 b)
{
  gint64 difference;

  return __builtin_sub_overflow (a, b, &difference) ? LONGEST_DELAY : CLAMP (difference, -LONGEST_DELAY, LONGEST_DELAY);
}

/* Ranks under one kernel have one clock, whatever their hosts are called. Sets each member's delay to the time since
 * the first of those began. Returns that one's index for each member. */
static guint *
align_within_kernels (StrataJobMember *all, guint n)
{
  g_autoptr (GHashTable) firsts = g_hash_table_new (NULL, NULL);
  guint *first_of = g_new (guint, n);

  for (guint i = 0; i < n; i++)
    {
      const StrataJobMember *first = g_hash_table_lookup (firsts, all[i].clock.boot);

      if (first == NULL
          || all[i].clock.start - all[i].clock.clock_offset < first->clock.start - first->clock.clock_offset)
        g_hash_table_insert (firsts, (gpointer) all[i].clock.boot, &all[i]);
    }
  for (guint i = 0; i < n; i++)
    {
      const StrataJobMember *first =
          all[i].clock.boot != NULL ? g_hash_table_lookup (firsts, all[i].clock.boot) : &all[i];

      first_of[i] = first - all;
      all[i].part.delay = subtract_times (all[i].clock.start - all[i].clock.clock_offset,
                                          first->clock.start - first->clock.clock_offset);
    }
  return first_of;
}

/* The one to judge the others by is in the middle, among those whose time of day is synchronized if there are any. */
static const StrataJobMember *
find_reference (const StrataJobMember *all, guint n, const guint *first_of)
{
  g_autofree StrataSortEntry *order = g_new (StrataSortEntry, n);
  gboolean has_synchronized = FALSE;
  guint n_entries = 0;

  for (guint i = 0; i < n; i++)
    has_synchronized |= all[first_of[i]].clock.wall_error > 0;
  for (guint i = 0; i < n; i++)
    if (first_of[i] == i && (!has_synchronized || all[i].clock.wall_error > 0))
      order[n_entries++] =
          (StrataSortEntry){ subtract_times (get_wall_start (&all[i]), get_wall_start (all)) + LONGEST_DELAY, i };
  strata_sort_entries (order, n_entries);
  return &all[order[(n_entries - 1) / 2].item];
}

void
strata_job_align_clocks (GArray *members)
{
  StrataJobMember *all = (StrataJobMember *) members->data;
  g_autofree guint *first_of = align_within_kernels (all, members->len);
  const StrataJobMember *reference = find_reference (all, members->len, first_of);
  gint64 earliest = 0;

  for (guint i = 0; i < members->len; i++)
    {
      const StrataJobMember *first = &all[first_of[i]];
      gint64 apart = subtract_times (get_wall_start (first), get_wall_start (reference));

      all[i].has_wrong_clock = ABS (apart) >= (first->clock.wall_error > 0 ? LONGEST_DELAY : LONGEST_LAUNCH);
      all[i].part.delay += all[i].has_wrong_clock ? 0 : apart;
      earliest = MIN (earliest, all[i].part.delay);
    }
  for (guint i = 0; i < members->len; i++)
    all[i].part.delay -= earliest;
}

static const char *
get_host (const StrataJobMember *member)
{
  return member->clock.host != NULL ? member->clock.host : "?";
}

/* Two hosts can each be off by their own error, and their clocks then run at different rates. */
void
strata_job_describe_clocks (const GArray *members, StrataProfile *profile, guint32 process)
{
  const StrataJobMember *all = (const StrataJobMember *) members->data, *unsynchronized = NULL, *wrong = NULL;
  gint64 largest = 0, latest = 0;
  StrataRange drifts = { 0, 0 };
  gboolean has_one_clock = TRUE;

  for (const StrataJobMember *member = all; member < all + members->len; member++)
    {
      gint64 drift = subtract_times (member->clock.wall_drift, 0);

      has_one_clock &= member == all || (member->clock.boot != NULL && member->clock.boot == all->clock.boot);
      unsynchronized = unsynchronized == NULL && member->clock.wall_error == 0 ? member : unsynchronized;
      wrong = wrong == NULL && member->has_wrong_clock ? member : wrong;
      largest = MAX (largest, member->clock.wall_error);
      latest = MAX (latest, member->part.delay);
      drifts = (StrataRange){ MIN (drifts.start, drift), MAX (drifts.end, drift) };
    }

  gboolean is_known = has_one_clock || (wrong == NULL && unsynchronized == NULL);
  g_autofree char *error =
      strata_format_value (STRATA_UNIT_NS, has_one_clock ? 0 : 2 * largest + drifts.end - drifts.start);
  g_autofree char *spread = strata_format_value (STRATA_UNIT_NS, latest);
  g_autofree char *message = NULL;

  if (has_one_clock)
    message = g_strdup (_ ("All ranks ran under one kernel, so their clocks are aligned with an error of 0 ns."));
  else if (is_known)
    message = g_strdup_printf (
        _ ("The clocks of the hosts are aligned by their time of day, with an error of at most %s."), error);
  else if (wrong != NULL)
    message = g_strdup_printf (
        _ ("The clock of “%s” is far off, so its ranks are taken to have started with the others. "
           "The error between clocks is as large as the difference between those starts, which is not known."),
        get_host (wrong));
  else
    message = g_strdup_printf (
        _ ("The clocks of the hosts are aligned by their time of day, whose error is not known, because nothing "
           "synchronizes it on “%s”. By those clocks, all ranks started within %s."),
        get_host (unsynchronized), spread);
  strata_profile_add_fact (profile, process, "clock-error", _ ("Error Between Clocks"),
                           is_known ? error : _ ("not known"));
  strata_warnings_add (profile->warnings, is_known ? STRATA_SEVERITY_NOTE : STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS,
                       is_known ? STRATA_CLOCKS_ALIGNED : "clocks-uncertain", "%s: %s",
                       strata_profile_get_run (profile, strata_profile_get_process (profile, process)->run)->name,
                       message);
}

/* As in “1, 4–7”. */
static char *
list_missing_ranks (GHashTable *present, guint32 n_ranks)
{
  GString *text = g_string_new (NULL);

  for (guint32 rank = 0, n_gaps = 0; rank < n_ranks && n_gaps <= MOST_NAMED_GAPS; rank++)
    {
      guint32 first = rank;

      while (rank < n_ranks && !g_hash_table_contains (present, GUINT_TO_POINTER (rank)))
        rank++;
      if (rank == first)
        continue;
      g_string_append (text, n_gaps++ > 0 ? ", " : "");
      if (n_gaps > MOST_NAMED_GAPS)
        g_string_append (text, "…");
      else
        g_string_append_printf (text, rank - first > 1 ? "%u–%u" : "%u", first, rank - 1);
    }
  return g_string_free (text, FALSE);
}

static void
warn_of_missing_ranks (StrataProfile *profile, const StrataProcess *first, GHashTable *present, gboolean is_job)
{
  const StrataRun *run = strata_profile_get_run (profile, first->run);
  g_autofree char *missing = list_missing_ranks (present, run->n_ranks);
  /* It was asked to record this one rank alone. */
  gboolean is_expected = !is_job && first->is_in_rank;
  const char *cause =
      run->may_grow ? _ ("They may yet start.")
      : is_job      ? _ ("They did not start, were not run under “strata record”, or could not see this folder.")
               : _ ("They ran on other hosts, or too briefly. To record all, put “strata record” after the launcher, "
                    "and write to a shared file system.");

  strata_warnings_add (profile->warnings, is_expected ? STRATA_SEVERITY_NOTE : STRATA_SEVERITY_LOSS, STRATA_ALL_KINDS,
                       "ranks-missing", _ ("%s: It has only %u of the job's %u ranks. These are missing: %s. %s"),
                       run->name, g_hash_table_size (present), run->n_ranks, missing, cause);
}

static gboolean
is_launcher (const StrataProcess *process)
{
  static const char *const names[] = { "srun", "hydra_pmi_proxy", "orterun", "prterun", NULL };

  return process->name != NULL && g_strv_contains (names, process->name);
}

void
strata_run_describe_ranks (StrataProfile *profile, guint32 first_process, gboolean is_job)
{
  const StrataRun *run = strata_profile_get_run (profile, strata_profile_get_process (profile, first_process)->run);
  g_autoptr (GHashTable) ranks = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) hosts = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) names = g_string_new (NULL);
  const char *launcher = NULL;

  for (guint32 i = first_process; i < profile->processes->len; i++)
    {
      const StrataProcess *process = strata_profile_get_process (profile, i);

      launcher = launcher == NULL && is_launcher (process) ? process->name : launcher;
      if (process->is_in_rank)
        g_hash_table_add (ranks, GUINT_TO_POINTER (process->rank));
      if (process->host != NULL && g_hash_table_add (hosts, (gpointer) process->host)
          && g_hash_table_size (hosts) <= MOST_NAMED_HOSTS + 1)
        g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "",
                                g_hash_table_size (hosts) > MOST_NAMED_HOSTS ? "…" : process->host);
    }
  if (run->n_ranks == 0 && launcher != NULL && !run->may_grow)
    strata_warnings_add (profile->warnings, STRATA_SEVERITY_LOSS, STRATA_ALL_KINDS, "ranks-missing",
                         _ ("%s: It has the launcher “%s”, but none of its ranks. To record those, put “strata record” "
                            "after the launcher, and write to a shared file system."),
                         run->name, launcher);
  if (run->n_ranks == 0)
    return;
  strata_profile_add_fact (profile, first_process, "ranks", _ ("Ranks"),
                           strata_profile_intern_printf (profile, "%u", run->n_ranks));
  strata_profile_add_fact (profile, first_process, "hosts", _ ("Hosts"), names->len > 0 ? names->str : NULL);
  if (g_hash_table_size (ranks) < run->n_ranks)
    warn_of_missing_ranks (profile, strata_profile_get_process (profile, first_process), ranks, is_job);
}
