#include "readers/gprofng/process-tree.h"

#include "base/input.h"
#include "readers/gprofng/collectors.h"
#include "readers/gprofng/fd-table.h"
#include "readers/gprofng/strata-tsv.h"

#include <glib/gi18n-lib.h>

#define FORMAT_VERSION 12
/* A descendant that starts further than this from the top experiment has a garbled log. */
#define LONGEST_RUN (G_GINT64_CONSTANT (1000000000) * 3600 * 24 * 366)

void
strata_experiment_free (StrataExperiment *self)
{
  g_clear_pointer (&self->fd_table, strata_fd_table_free);
  g_clear_pointer (&self->tsv, strata_tsv_free);
  g_clear_pointer (&self->log, strata_log_free);
  strata_interner_clear (&self->tids);
  g_free (self->directory);
  g_free (self->name);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataExperiment, strata_experiment_free)

static gboolean
check_log (const StrataLog *log, GError **error)
{
  const char *version = strata_log_get (log, "experiment.version");

  if (log->damage.size == 0)
    g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("The file is empty"));
  else if (version == NULL)
    g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("It is garbled, or is not a gprofng log"));
  else if (g_ascii_strtoll (version, NULL, 10) != FORMAT_VERSION)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_VERSION,
                 _ ("The experiment has format version %s, but Strata reads version %d"), version, FORMAT_VERSION);
  else if (log->origin < 0)
    g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
                         _ ("It has no start time: the file is cut off or garbled, or the program never started"));
  else
    return TRUE;
  return FALSE;
}

static gboolean
add_experiment (StrataRecording *recording, const char *directory, const char *name, GError **error)
{
  g_autoptr (StrataExperiment) self = g_new0 (StrataExperiment, 1);
  g_autoptr (GError) cause = NULL;

  *self = (StrataExperiment){ recording,
                              recording->profile,
                              g_strdup (directory),
                              g_strdup (name),
                              strata_log_read (directory, &cause),
                              .program = STRATA_NONE };
  if (self->log != NULL && check_log (self->log, &cause))
    {
      if (recording->experiments->len == 0)
        recording->origin = self->log->origin;
      self->start = self->log->origin - recording->origin;
      if (ABS (self->start) > LONGEST_RUN)
        g_set_error_literal (&cause, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("Its start time is garbled"));
    }
  if (cause != NULL)
    {
      g_set_error (error, cause->domain, cause->code, _ ("Cannot read “%s/log.xml”: %s."), name, cause->message);
      return FALSE;
    }
  if (!strata_tsv_read (self, error))
    return FALSE;
  strata_experiment_warn_of_xml_damage (self, "log.xml", &self->log->damage);
  g_ptr_array_add (recording->experiments, g_steal_pointer (&self));
  return TRUE;
}

static void
add_descendants (StrataRecording *recording, const StrataExperiment *top)
{
  g_autoptr (GPtrArray) names = strata_input_list (top->directory);

  for (guint i = 0; i < names->len && !g_cancellable_is_cancelled (recording->load->cancellable); i++)
    {
      const char *name = names->pdata[i];
      g_autofree char *directory = strata_experiment_dup_path (top, name);
      g_autofree char *shown = g_strconcat (top->name, "/", name, NULL);
      g_autoptr (GError) error = NULL;

      /* A descendant that is just being created has no log yet, so that is damage only once the run has ended. */
      if (*name == '_' && g_str_has_suffix (name, ".er") && !add_experiment (recording, directory, shown, &error))
        strata_warnings_add (recording->profile->warnings,
                             strata_experiment_is_closed (top) ? STRATA_SEVERITY_DAMAGE : STRATA_SEVERITY_WARNING,
                             STRATA_ALL_KINDS, "descendant-unreadable", _ ("%s This process is left out."),
                             error->message);
    }
}

/* The top experiment stays first, whatever the clocks say. */
static int
compare_starts (gconstpointer a, gconstpointer b, gpointer top)
{
  const StrataExperiment *first = *(StrataExperiment *const *) a, *second = *(StrataExperiment *const *) b;

  if (first == top || second == top)
    return (second == top) - (first == top);
  return (first->start > second->start) - (first->start < second->start);
}

/* A child starts its log some milliseconds after it was created. By then the parent may have closed its end of a pipe,
 * so the time comes from the parent's log. */
static gint64
find_spawn_time (const StrataExperiment *parent, const StrataExperiment *child, gint64 pid)
{
  gint64 time = child->start;

  for (guint i = 0; i < parent->log->marks->len; i++)
    {
      const StrataMark *mark = &g_array_index (parent->log->marks, StrataMark, i);

      if (mark->kind != STRATA_MARK_SPAWN || parent->start + mark->time > child->start)
        continue;
      if (mark->id == pid)
        return parent->start + mark->time;
      time = parent->start + mark->time;
    }
  return time;
}

/* Directory names are only a hint, so this goes by process ids. */
static void
link_parents (GPtrArray *by_start)
{
  g_autoptr (GHashTable) latest = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < by_start->len; i++)
    {
      StrataExperiment *self = by_start->pdata[i];
      gint64 pid = strata_log_get_number (self->log, "process.pid", 0);
      gint64 parent_pid = strata_log_get_number (self->log, "process.ppid", 0);
      StrataExperiment *earlier_image = g_hash_table_lookup (latest, GSIZE_TO_POINTER (pid));
      StrataExperiment *parent = g_hash_table_lookup (latest, GSIZE_TO_POINTER (parent_pid));

      g_hash_table_insert (latest, GSIZE_TO_POINTER (pid), self);
      if (i == 0)
        continue;
      self->is_fork = g_strcmp0 (strata_log_get (self->log, "process"), "(fork)") == 0;
      if (earlier_image != NULL && !earlier_image->log->exited)
        {
          self->parent = earlier_image;
          self->spawned = G_MAXINT64;
          continue;
        }
      self->parent = parent != NULL ? parent : by_start->pdata[0];
      self->spawned = find_spawn_time (self->parent, self, pid);
    }
}

static gboolean
has_stacks (const StrataExperiment *self)
{
  return self->parent == NULL || strata_experiment_get_file_size (self, "data.frameinfo") > 0;
}

static void
add_process (StrataExperiment *self)
{
  StrataProfile *profile = self->profile;
  g_autofree char *base = g_path_get_basename (self->directory);
  StrataProcess process = {
    .run = self->recording->run,
    .parent = self->parent != NULL ? self->parent->process : STRATA_NONE,
    .number = self->process + 1,
    .pid = strata_log_get_number (self->log, "process.pid", 0),
    .command = strata_profile_intern (profile, strata_log_get (self->log, "process")),
    .experiment = self->parent != NULL ? strata_profile_intern (profile, base) : self->recording->name,
    .start = self->start,
    .end = self->start + self->log->end,
    .cpu_mhz = CLAMP (strata_log_get_number (self->log, "cpu.clk", 0), 0, G_MAXINT32),
    .collector = strata_collector_find (self),
    .has_java = strata_log_get (self->log, "jprofile") != NULL,
    .is_exec = self->spawned == G_MAXINT64,
  };

  g_assert (process.collector != NULL);
  *strata_experiment_get_process (self) = process;
}

GPtrArray *
strata_process_tree_read (StrataRecording *recording, const char *directory, GError **error)
{
  GPtrArray *experiments = recording->experiments;
  GArray *processes = recording->profile->processes;

  if (!add_experiment (recording, directory, recording->name, error))
    return NULL;
  add_descendants (recording, experiments->pdata[0]);

  GPtrArray *by_start = g_ptr_array_new ();
  g_ptr_array_extend (by_start, experiments, NULL, NULL);
  g_ptr_array_sort_with_data (by_start, compare_starts, experiments->pdata[0]);
  link_parents (by_start);

  /* gprofng skips processes without events. They are numbered last, so that the others get the same numbers as in
   * gprofng. */
  g_autoptr (GPtrArray) without_events = g_ptr_array_new ();
  guint32 next = processes->len;
  for (guint i = 0; i < experiments->len; i++)
    if (has_stacks (experiments->pdata[i]))
      ((StrataExperiment *) experiments->pdata[i])->process = next++;
    else
      g_ptr_array_add (without_events, experiments->pdata[i]);
  for (guint i = 0; i < without_events->len; i++)
    ((StrataExperiment *) without_events->pdata[i])->process = next++;
  g_array_set_size (processes, next);
  for (guint i = 0; i < experiments->len; i++)
    add_process (experiments->pdata[i]);
  return by_start;
}
