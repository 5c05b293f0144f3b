/* The reader of Strata's recordings of format 2. Those of format 1 are gprofng experiments. */
#include "readers/strata/job.h"

#include <glib/gi18n-lib.h>

/* A rank's folder stands for its job, as any path within a recording does. */
static gboolean
recognize (const char *folder)
{
  return strata_folder_is_part (folder) ? !strata_folder_is_in_job (folder) : strata_folder_is_job (folder);
}

static GArray *
list_only_member (StrataLoad *load, const char *folder, const char *name, GError **error)
{
  StrataJobMember member = { { folder, name, folder, -1 } };

  return strata_recording_part_read_clock (load, &member.part, &member.clock, error)
             ? g_array_append_val (g_array_new (FALSE, FALSE, sizeof member), member)
             : NULL;
}

static guint32
add_run (StrataLoad *load, const char *folder, const char *name, const GArray *members)
{
  guint32 index = strata_load_add_run (load, folder, name);
  StrataRun *run = strata_profile_get_run (load->profile, index);
  const StrataJobMember *all = (const StrataJobMember *) members->data;

  run->origin = all->clock.start - all->part.delay;
  run->started = all->clock.date - all->part.delay / STRATA_SECOND;
  for (guint i = 0; load->runs_only && i < members->len; i++)
    run->end = MAX (run->end, all[i].part.delay + all[i].clock.end - all[i].clock.start);
  return index;
}

/* A job goes on without a rank that cannot be read. */
static gboolean
read_members (StrataLoad *load, guint32 run, GArray *members, GError **error)
{
  StrataProfile *profile = load->profile;
  g_autofree char *archive =
      g_build_filename (strata_profile_get_run (profile, run)->path, STRATA_ARCHIVE_FOLDER, NULL);
  StrataObjects *objects = strata_objects_new (profile, run, strata_profile_intern_path (profile, archive));
  g_autoptr (GError) cause = NULL;
  guint n_read = 0;

  for (guint i = 0; i < members->len && !g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED); i++)
    {
      StrataRecordingPart *part = &g_array_index (members, StrataJobMember, i).part;

      part->run = run;
      part->objects = objects;
      g_clear_error (&cause);
      if (strata_recording_part_read (load, part, &cause))
        n_read++;
      else if (members->len > 1)
        strata_warnings_add (profile->warnings, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "rank-unreadable",
                             _ ("A rank is left out. %s"), cause->message);
    }
  strata_objects_warn (objects);
  strata_objects_free (objects);
  if (n_read > 0 && !g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
read_recording (StrataLoad *load, const char *folder, const char *name, GError **error)
{
  gboolean is_job = !strata_folder_is_part (folder);
  guint32 n_ranks = 0, first_process = load->profile->processes->len;
  g_autoptr (GArray) members = is_job ? strata_job_list_members (load, folder, name, &n_ranks, error)
                                      : list_only_member (load, folder, name, error);

  if (members == NULL)
    return FALSE;
  strata_job_align_clocks (members);

  guint32 run = add_run (load, folder, name, members);
  if (load->runs_only)
    return TRUE;
  strata_profile_get_run (load->profile, run)->n_ranks = n_ranks;
  if (!read_members (load, run, members, error))
    return FALSE;
  is_job = g_array_index (members, StrataJobMember, 0).part.rank >= 0;
  strata_run_describe_ranks (load->profile, first_process, is_job);
  if (is_job)
    strata_job_describe_clocks (members, load->profile, first_process);
  return TRUE;
}

const StrataReader strata_recording_reader = { recognize, read_recording };
