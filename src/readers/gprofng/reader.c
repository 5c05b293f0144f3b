/* The reader of gprofng's experiments, and of Strata's recordings and exports, which extend them. */
#include "readers/gprofng/collectors.h"
#include "readers/gprofng/event-file.h"
#include "readers/gprofng/metadata.h"
#include "readers/gprofng/process-tree.h"
#include "readers/gprofng/samples.h"
#include "readers/gprofng/split-waits.h"
#include "readers/gprofng/stacks.h"
#include "readers/gprofng/strata-tsv.h"

#include <glib/gi18n-lib.h>

extern const StrataSource strata_clock_source;
extern const StrataSource strata_counter_source;
extern const StrataSource strata_heap_source;
extern const StrataSource strata_io_source;
extern const StrataSource strata_recorded_io_source;
extern const StrataSource strata_wait_source;

/* The event files, in the order in which gprofng reads them. Threads are numbered as they are first met. */
static const struct
{
  const StrataSource *source;
  const StrataSource *from_strata; /* reads the file instead if strata record wrote it; may be NULL */
} event_files[] = {
  { &strata_clock_source },   { &strata_wait_source },
  { &strata_heap_source },    { &strata_io_source, &strata_recorded_io_source },
  { &strata_counter_source },
};

static gboolean
has_file (const char *directory, const char *name)
{
  g_autofree char *path = g_build_filename (directory, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

/* Any one of an experiment's files may be lost, and other programs have a log.xml too, so this wants two signs. */
static gboolean
recognize (const char *directory)
{
  return has_file (directory, "data.frameinfo")
         || has_file (directory, "log.xml") + has_file (directory, "map.xml") + has_file (directory, "overview")
                    + g_str_has_suffix (directory, ".er")
                >= 2;
}

static void
expect_files (const StrataExperiment *experiment)
{
  for (guint i = 0; i <= G_N_ELEMENTS (event_files); i++)
    {
      gint64 size = strata_experiment_get_file_size (
          experiment, i < G_N_ELEMENTS (event_files) ? event_files[i].source->file : "data.frameinfo");

      if (size >= 0)
        strata_progress_expect (experiment->recording->load->progress, size);
    }
}

static void
add_java_threads (StrataExperiment *experiment)
{
  StrataProfile *profile = experiment->profile;

  for (guint i = 0; i < experiment->log->marks->len; i++)
    {
      const StrataMark *mark = &g_array_index (experiment->log->marks, StrataMark, i);
      gint64 time = experiment->start + CLAMP (mark->time, 0, experiment->log->end);

      if (mark->kind != STRATA_MARK_THREAD_START && mark->kind != STRATA_MARK_THREAD_END)
        continue;

      StrataThread *thread = strata_profile_get_thread (
          profile, strata_experiment_add_thread (experiment, mark->id, (StrataRange){ time, time }));
      if (mark->kind == STRATA_MARK_THREAD_START && thread->name == NULL)
        {
          thread->name = strata_profile_intern (profile, mark->text);
          thread->java_group = strata_profile_intern (profile, mark->group != NULL ? mark->group : "");
          thread->java_parent_group = strata_profile_intern (profile, mark->parent_group);
        }
    }
}

static const char *
name_process (const StrataExperiment *experiment)
{
  const char *command = strata_experiment_get_process (experiment)->command;

  if (experiment->is_fork)
    return strata_experiment_get_process (experiment->parent)->name;
  /* A program that was started with an empty name has an argument for its first word. */
  if (command == NULL || *command == '(' || *command == '-')
    return experiment->program != STRATA_NONE
               ? strata_profile_get_object (experiment->profile, experiment->program)->name
               : _ ("Process");

  /* A space can be part of the program's name as well as end it. */
  const StrataObject *program =
      experiment->program != STRATA_NONE ? strata_profile_get_object (experiment->profile, experiment->program) : NULL;
  if (program != NULL && strchr (program->name, ' ') != NULL)
    return program->name;

  g_autofree char *word = g_strndup (command, strcspn (command, " \t\n"));
  g_autofree char *base = g_path_get_basename (word);
  return strata_profile_intern (experiment->profile, base);
}

static void
add_labels (const StrataExperiment *experiment)
{
  StrataProfile *profile = experiment->profile;
  StrataProcess *process = strata_experiment_get_process (experiment);

  process->name = name_process (experiment);
  process->label = strata_profile_intern_printf (profile, "%s (%" G_GINT64_FORMAT ")", process->name, process->pid);
  for (guint i = experiment->first_thread; i < profile->threads->len; i++)
    {
      StrataThread *thread = strata_profile_get_thread (profile, i);
      g_autofree char *numbered = g_strdup_printf (_ ("Thread %u"), thread->number);

      thread->label = strata_profile_intern_printf (profile, "%s (%" G_GINT64_FORMAT ")",
                                                    thread->name != NULL ? thread->name : numbered, thread->tid);
    }
}

/* An export lists the metrics that its zeros say nothing about. */
static void
unmark_unmeasured (const StrataExperiment *experiment)
{
  const char *list = strata_log_get (experiment->log, "experiment.unmeasured");
  g_auto (GStrv) ids = g_strsplit (list != NULL ? list : "", ",", -1);

  for (char **id = ids; *id != NULL; id++)
    if (strata_profile_find_metric (experiment->profile, *id) != NULL)
      strata_experiment_set_measured (experiment, *id, FALSE);
}

static void
read_experiment (StrataExperiment *experiment)
{
  /* A child takes its name and its inherited files from its parent, so parents are read first. */
  g_assert (experiment->parent == NULL || strata_experiment_get_process (experiment->parent)->name != NULL);
  experiment->first_thread = experiment->profile->threads->len;
  strata_samples_read (experiment);
  add_java_threads (experiment);
  experiment->stacks = strata_stacks_read (experiment);
  for (guint i = 0; i < G_N_ELEMENTS (event_files); i++)
    {
      gboolean is_extended = strata_experiment_has_strata_events (experiment) && event_files[i].from_strata != NULL;

      strata_event_file_read (is_extended ? event_files[i].from_strata : event_files[i].source, experiment);
    }
  if (strata_experiment_get_process (experiment)->has_spans && !experiment->recording->load->as_written)
    {
      StrataRange spans = strata_split_waits_join (experiment);

      if (spans.end > spans.start)
        strata_samples_cover (experiment, spans);
    }
  if (strata_experiment_is_from_strata (experiment))
    strata_tsv_apply (experiment);
  unmark_unmeasured (experiment);
  strata_experiment_get_process (experiment)->is_vfork = strata_collector_is_vfork (experiment);
  g_clear_pointer (&experiment->stacks, strata_stacks_finish);
  strata_metadata_add (experiment);
  add_labels (experiment);
}

/* An empty event file can be right, but must never be taken for "no leaks". A run without ticks or waits is common, and
 * strata record notes its files' sizes. In those cases the remark that an empty view shows is enough. */
static void
warn_of_empty_files (const StrataRecording *recording)
{
  const StrataExperiment *top = recording->experiments->pdata[0];

  for (guint i = 0; i < G_N_ELEMENTS (event_files) && !strata_experiment_has_strata_events (top); i++)
    {
      StrataKind kind = event_files[i].source->kind;

      if ((recording->declared & STRATA_KIND_BIT (kind)) && recording->n_events[kind] == 0 && kind != STRATA_KIND_CLOCK
          && kind != STRATA_KIND_WAIT)
        strata_experiment_warn (top, STRATA_SEVERITY_WARNING, STRATA_KIND_BIT (kind), "no-events",
                                event_files[i].source->file, _ ("The file is empty: no events recorded."));
    }
}

/* A descendant that is opened by itself uses the archive of the top experiment. */
static const char *
find_archive (StrataProfile *profile, const char *directory)
{
  g_autofree char *base = g_path_get_basename (directory);
  g_autofree char *archive = g_canonicalize_filename (
      *base == '_' && !has_file (directory, "archives") ? "../archives" : "archives", directory);

  return strata_profile_intern_path (profile, archive);
}

static gboolean
read_recording (StrataLoad *load, const char *directory, const char *name, GError **error)
{
  StrataProfile *profile = load->profile;
  g_autoptr (GPtrArray) experiments = g_ptr_array_new_with_free_func ((GDestroyNotify) strata_experiment_free);
  StrataRecording self = { load,
                           profile,
                           profile->runs->len,
                           strata_profile_intern (profile, name),
                           find_archive (profile, directory),
                           .experiments = experiments };
  g_autoptr (GPtrArray) by_start = strata_process_tree_read (&self, directory, error);

  if (by_start == NULL)
    return FALSE;

  StrataRun *run = strata_profile_get_run (profile, strata_load_add_run (load, directory, name));
  run->origin = self.origin;
  run->may_grow = !strata_experiment_is_closed (experiments->pdata[0]);
  run->started =
      CLAMP (strata_log_get_number (((StrataExperiment *) experiments->pdata[0])->log, "run.time", 0), 0, G_MAXUINT32);
  for (guint i = 0; i < by_start->len; i++)
    run->end = MAX (run->end, strata_experiment_get_process (by_start->pdata[i])->end);
  if (load->runs_only)
    return TRUE;
  self.objects = strata_objects_new (profile, self.run, self.archive);
  for (guint i = 0; i < by_start->len; i++)
    expect_files (by_start->pdata[i]);
  for (guint i = 0; i < by_start->len && !g_cancellable_is_cancelled (load->cancellable); i++)
    {
      read_experiment (by_start->pdata[i]);
      run->end = MAX (run->end, strata_experiment_get_process (by_start->pdata[i])->end);
    }
  strata_collector_unmark_hidden_waits (&self);
  strata_samples_check_ticks (&self);
  warn_of_empty_files (&self);
  strata_objects_warn (self.objects);
  strata_objects_free (self.objects);
  return !g_cancellable_set_error_if_cancelled (load->cancellable, error);
}

const StrataReader strata_gprofng_reader = { recognize, read_recording };
