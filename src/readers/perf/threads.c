#include "readers/perf/threads.h"

#include <glib/gi18n-lib.h>

/* The kernel cuts a thread's name to this many bytes. */
#define LONGEST_NAME 15
/* Each fork has its parent's mappings. Only the data views and the export need them, and so many are enough. */
#define MAX_MAPPINGS 4000000
#define NO_CALLS N_ ("perf does not trace calls. “strata record” does.")

static const StrataCollector collector = {
  { [STRATA_KIND_CLOCK] =
        N_ ("Add “-e cpu-clock” to “perf record” for CPU time, or “--switch-events” for thread states."),
    [STRATA_KIND_IO] = NO_CALLS,
    [STRATA_KIND_WAIT] = NO_CALLS,
    [STRATA_KIND_HEAP] = N_ ("perf does not trace allocations. “strata record --heap” does.") },
  N_ ("Record a longer run, or raise “perf record -F”."),
  N_ ("Add “-g --switch-events -e cpu-clock -e sched:sched_switch -e sched:sched_waking” to “perf record”."),
  .is_foreign = TRUE,
};

static void
widen (StrataRange *range, gint64 time)
{
  *range = (StrataRange){ MIN (range->start, time), MAX (range->end, time) };
}

static void
widen_to_counts (const PerfRecording *self, StrataRange *range, const PerfEra *era)
{
  for (guint i = 0; era->counts != NULL && i < era->counts->len; i++)
    if (g_array_index (era->counts, PerfCount, i).time != PERF_NO_TIME)
      widen (range, perf_recording_get_time (self, g_array_index (era->counts, PerfCount, i).time));
}

/* A thread still runs for a moment after the record of its end. */
static void
set_life (const PerfRecording *self, PerfTask *task, const GArray *turns)
{
  gboolean has_times = !self->header.events.lacks_times;

  task->life.start = perf_recording_get_time (self, has_times ? task->start : 0);
  task->life.end =
      MAX (task->life.start, perf_recording_get_time (self, has_times && task->end != 0 ? task->end : G_MAXINT64));
  for (guint i = 0; i < task->eras->len; i++)
    widen_to_counts (self, &task->life, task->eras->pdata[i]);
  for (guint i = 0; turns != NULL && i < turns->len; i++)
    widen (&task->life, perf_recording_get_time (self, g_array_index (turns, PerfTurn, i).time));
}

/* Gives each era that becomes a thread its life. One without samples is part of the next in its image, if any. */
static void
choose_eras (const PerfRecording *self, const PerfTask *task, GHashTable *lives)
{
  gint64 start = task->life.start;
  StrataRange *previous = NULL;

  for (guint i = 0; i < task->eras->len; i++)
    {
      const PerfEra *era = task->eras->pdata[i], *next = i + 1 < task->eras->len ? task->eras->pdata[i + 1] : NULL;
      gboolean ends_image = next == NULL || next->image != era->image;
      gint64 end =
          next != NULL ? CLAMP (perf_recording_get_time (self, next->moment), start, task->life.end) : task->life.end;

      if (era->counts != NULL || (ends_image && task->has_states))
        {
          previous = g_memdup2 (&(StrataRange){ start, end }, sizeof (StrataRange));
          if (self->header.events.lacks_times)
            *previous = task->life;
          g_hash_table_insert (lives, (gpointer) era, previous);
        }
      else if (!ends_image)
        continue;
      else if (previous != NULL)
        previous->end = MAX (previous->end, end);
      previous = ends_image ? NULL : previous;
      start = end;
    }
}

static gboolean
is_named_like (const char *path, const char *name)
{
  const char *slash = path != NULL ? strrchr (path, '/') : NULL;

  return path != NULL && name != NULL && strncmp (slash != NULL ? slash + 1 : path, name, LONGEST_NAME) == 0;
}

/* The command that perf started is the end of its own, from the word that names the program. */
static const char *
find_command (const PerfRecording *self, const PerfImage *image)
{
  char **words = self->header.command;

  if (!image->is_launched || words == NULL || g_strv_length (words) < 2)
    return NULL;
  words += 2;
  for (char **word = words; *word != NULL; word++)
    if (g_str_equal (*word, "--"))
      {
        words = word + 1;
        break;
      }
  while (*words != NULL && !is_named_like (*words, image->name))
    words++;

  g_autofree char *command = *words != NULL ? g_strjoinv (" ", words) : NULL;
  return strata_profile_intern (self->profile, command);
}

static const char *
name_process (const PerfRecording *self, const PerfImage *image)
{
  const char *name = image->name != NULL    ? image->name
                     : image->eras->len > 0 ? ((const PerfEra *) image->eras->pdata[0])->name
                                            : NULL;

  if (is_named_like (image->program, name))
    name = strrchr (image->program, '/') + 1;
  return strata_profile_intern (self->profile, name != NULL ? name : _ ("Process"));
}

static void
add_process (PerfRecording *self, PerfImage *image, guint32 parent)
{
  StrataProfile *profile = self->profile;
  StrataProcess process = { self->run,
                            parent,
                            profile->processes->len + 1,
                            image->pid,
                            name_process (self, image),
                            .command = find_command (self, image),
                            self->name,
                            G_MAXINT64,
                            0,
                            profile->samples->len,
                            .collector = &collector,
                            .lacks_callers = !self->header.events.has_callers };

  process.label = strata_profile_intern_printf (profile, "%s (%d)", process.name, image->pid);
  process.is_exec =
      image->is_exec && parent != STRATA_NONE && strata_profile_get_process (profile, parent)->pid == image->pid;
  image->process = g_array_append_val (profile->processes, process)->len - 1;
}

static void
add_thread (PerfRecording *self, PerfEra *era, StrataRange life, guint number, gboolean is_renamed)
{
  StrataProfile *profile = self->profile;
  StrataProcess *process = strata_profile_get_process (profile, era->image->process);
  StrataThread thread = { era->image->process,     number,
                          era->task->tid,          strata_profile_intern (profile, era->name),
                          .start = life.start,     life.end,
                          .is_renamed = is_renamed };
  g_autofree char *numbered = g_strdup_printf (_ ("Thread %u"), number);

  thread.label =
      strata_profile_intern_printf (profile, "%s (%d)", thread.name != NULL ? thread.name : numbered, era->task->tid);
  process->start = MIN (process->start, life.start);
  process->end = MAX (process->end, life.end);
  era->thread = g_array_append_val (profile->threads, thread)->len - 1;
}

static void
add_mappings (PerfRecording *self, const PerfImage *image, gboolean with_data, gsize *n_left)
{
  StrataProfile *profile = self->profile;

  for (const PerfMapping *mapping = perf_tasks_get_mapping (&self->tasks, image->last_mapping);
       mapping != NULL && *n_left > 0; mapping = perf_tasks_get_mapping (&self->tasks, mapping->previous), --*n_left)
    if (mapping->object != STRATA_NONE && strata_profile_get_object (profile, mapping->object)->recorded_path != NULL)
      g_array_append_vals (
          profile->mappings,
          &(StrataMapping){ image->process, mapping->object, mapping->address, mapping->size, mapping->offset }, 1);
    else if (with_data && mapping->kind == PERF_MAPS_DATA)
      {
        const PerfEra *main_era = g_str_equal (mapping->path, "[stack]")
                                      ? perf_tasks_find_era (&self->tasks, image->pid, mapping->moment)
                                      : NULL;

        g_array_append_vals (
            profile->regions,
            &(StrataRegion){ image->process,
                             main_era != NULL && main_era->image == image ? main_era->thread : STRATA_NONE,
                             mapping->inode != 0 ? strata_profile_intern (profile, mapping->path) : NULL,
                             perf_recording_get_time (self, mapping->moment), mapping->address, mapping->size },
            1);
      }
}

static void
add_image (PerfRecording *self, PerfImage *image, guint32 parent, GHashTable *lives, GHashTable *last_images)
{
  for (guint i = 0, number = 0; i < image->eras->len; i++)
    {
      PerfEra *era = image->eras->pdata[i];
      const StrataRange *life = g_hash_table_lookup (lives, era);

      if (life == NULL)
        continue;
      if (image->process == STRATA_NONE)
        add_process (self, image, parent);
      add_thread (self, era, *life, ++number, g_hash_table_lookup (last_images, era->task) == image);
      g_hash_table_insert (last_images, era->task, image);
    }
}

void
perf_recording_add_threads (PerfRecording *self, const PerfSchedule *schedule)
{
  g_autoptr (GHashTable) lives = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) last_images = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) nearest = g_hash_table_new (NULL, NULL); /* by image: its process or an ancestor's, plus one */

  gboolean has_addresses = FALSE;
  gsize n_mappings_left = MAX_MAPPINGS;

  for (guint i = 0; i < self->header.events.all->len; i++)
    has_addresses |= (perf_events_get (&self->header.events, i)->sample_type & PERF_SAMPLE_ADDR) != 0;
  for (guint i = 0; i < self->tasks.tasks->len; i++)
    {
      PerfTask *task = self->tasks.tasks->pdata[i];

      set_life (self, task, perf_schedule_get_turns (schedule, task));
      choose_eras (self, task, lives);
    }
  for (guint i = 0; i < self->tasks.images->len; i++)
    {
      PerfImage *image = self->tasks.images->pdata[i];
      guint32 parent = GPOINTER_TO_UINT (g_hash_table_lookup (nearest, image->parent)) - 1;

      add_image (self, image, parent, lives, last_images);
      g_hash_table_insert (nearest, image,
                           GUINT_TO_POINTER ((image->process != STRATA_NONE ? image->process : parent) + 1));
      if (image->process != STRATA_NONE)
        add_mappings (self, image, has_addresses, &n_mappings_left);
    }
  /* A run needs a process, which holds its facts and says what was measured. */
  if (self->profile->processes->len == self->first_process)
    {
      add_process (self, self->tasks.images->len > 0 ? self->tasks.images->pdata[0] : self->tasks.modules, STRATA_NONE);
      strata_profile_get_process (self->profile, self->first_process)->start = 0;
    }
}
