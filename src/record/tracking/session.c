#include "record/tracking/session.h"

#include "record/tracking/launchers.h"

/* Running a program through ld.so moves the start of its stack by a few words. */
#define STACK_START_SLACK 128

static void
image_free (gpointer data)
{
  StrataImage *self = data;

  g_array_unref (self->code);
  g_ptr_array_unref (self->tasks);
  g_free (self->command);
  g_free (self->exec_name);
  g_free (self);
}

static void
task_free (gpointer data)
{
  StrataTask *self = data;

  strata_thread_files_free (self->files);
  g_free (self);
}

StrataSession *
strata_session_new (const StrataRecordOptions *options, StrataWriter *writer, StrataRing *ring, StrataArchive *archive)
{
  StrataSession *self = g_new0 (StrataSession, 1);

  self->options = options;
  self->writer = writer;
  self->ring = ring;
  self->code_files = strata_code_files_new (writer, archive, options->heap);
  self->images = g_ptr_array_new_with_free_func (image_free);
  self->latest_images = g_hash_table_new (NULL, NULL);
  self->live_images = g_hash_table_new (NULL, NULL);
  self->tasks = g_hash_table_new (NULL, NULL);
  self->ended_tasks = g_ptr_array_new_with_free_func (task_free);
  return self;
}

void
strata_session_free (StrataSession *self)
{
  g_autoptr (GList) left = g_hash_table_get_values (self->tasks);

  for (GList *link = left; link != NULL; link = link->next)
    task_free (link->data);
  for (guint i = 0; i < self->images->len && self->library != NULL; i++)
    strata_remove_own_name_map (((StrataImage *) self->images->pdata[i])->pid);
  g_ptr_array_unref (self->ended_tasks);
  g_hash_table_unref (self->tasks);
  g_hash_table_unref (self->live_images);
  g_hash_table_unref (self->latest_images);
  g_ptr_array_unref (self->images);
  strata_code_files_free (self->code_files);
  strata_interner_clear (&self->stacks);
  g_free (self);
}

void
strata_session_free_ended_tasks (StrataSession *self)
{
  g_ptr_array_set_size (self->ended_tasks, 0);
}

void
strata_image_note (StrataImage *self, StrataNoteCode code, gint64 time, gint64 number, const char *text)
{
  strata_writer_add_note (self->session->writer, (StrataNoteRow){ code, time, self->id, number }, text);
}

void
strata_image_seek_rank (StrataImage *self)
{
  StrataRank rank;

  if (!self->has_sought_rank && self->origin != STRATA_ORIGIN_FORK && strata_find_rank_of_process (self->pid, &rank))
    strata_writer_add_note (self->session->writer,
                            (StrataNoteRow){ STRATA_NOTE_RANK, self->start, self->id, rank.rank, rank.n_ranks }, NULL);
  self->has_sought_rank = TRUE;
}

void
strata_task_note (StrataTask *self, StrataNoteCode code, gint64 time, gint64 number, gint64 other_number)
{
  strata_writer_add_note (self->image->session->writer, (StrataNoteRow){ code, time, self->id, number, other_number },
                          NULL);
}

void
strata_task_end (StrataTask *self)
{
  StrataImage *image = self->image;
  StrataTask *moved = image->tasks->pdata[image->tasks->len - 1];

  strata_task_note (self, STRATA_NOTE_THREAD_END, MAX (self->last_seen, self->last_message),
                    self->unchanged_at != 0 ? self->unchanged_at - self->last.time : 0, 0);
  if (self->slot != NULL)
    {
      self->slot->call_start = self->slot->is_guarded = self->slot->stop_wanted = 0;
      __atomic_store_n (&self->slot->owner, 0, __ATOMIC_RELEASE);
    }
  if (image->execing == self)
    image->execing = NULL;
  moved->index = self->index;
  g_ptr_array_remove_index_fast (image->tasks, self->index);
  g_hash_table_remove (image->session->tasks, GINT_TO_POINTER (self->tid));
  g_ptr_array_add (image->session->ended_tasks, self);
  self->image = NULL;
  self->slot = NULL;
}

static StrataTask *
add_task (StrataImage *image, StrataThreadFiles *files, StrataThreadRow row)
{
  StrataSession *session = image->session;
  StrataTask *earlier = strata_session_find_task (session, (int) row.tid);
  StrataTask *self = g_new0 (StrataTask, 1);

  if (earlier != NULL)
    strata_task_end (earlier);
  self->image = image;
  self->id = row.id = ++session->n_tasks;
  self->tid = (int) row.tid;
  self->index = image->tasks->len;
  self->files = files != NULL ? files : strata_thread_files_new (image->pid, self->tid);
  self->last.time = self->last_seen = row.time;
  g_ptr_array_add (image->tasks, self);
  g_hash_table_insert (session->tasks, GINT_TO_POINTER (self->tid), self);
  row.image = image->id;
  *(StrataThreadRow *) strata_writer_add_row (session->writer, STRATA_BLOCK_THREAD) = row;
  return self;
}

StrataTask *
strata_task_new (StrataImage *image, int tid, StrataThreadFiles *files, gint64 time, gboolean is_older)
{
  return add_task (image, files, (StrataThreadRow){ .time = time, .tid = tid, .is_older = is_older });
}

void
strata_task_set_name (StrataTask *self, const char name[16])
{
  char terminated[sizeof self->name] = "";

  memcpy (terminated, name, strnlen (name, sizeof terminated - 1));
  if (g_str_equal (self->name, terminated))
    return;
  memcpy (self->name, terminated, sizeof terminated);
  strata_writer_add_note (self->image->session->writer,
                          (StrataNoteRow){ STRATA_NOTE_THREAD_NAME, self->last_seen, self->id }, self->name);
}

void
strata_task_write_reading (StrataTask *self, const StrataReadingRow *reading)
{
  gint64 unchanged_for = self->unchanged_at != 0 ? self->unchanged_at - self->last.time : 0;

  /* The library's own bytes must be counted even if a poll has overtaken its message. */
  if (reading->time < self->last.time && reading->seen != STRATA_SEEN_BY_ITSELF)
    return;

  StrataReadingRow *row = strata_writer_add_row (self->image->session->writer, STRATA_BLOCK_READING);
  *row = *reading;
  row->thread = self->id;
  row->n_stops = self->n_stops;
  if (reading->time < self->last.time)
    return;
  row->unchanged_for = unchanged_for;
  self->last = *row;
  self->unchanged_at = 0;
  if (reading->seen != STRATA_SEEN_ENDED)
    self->last_seen = MAX (self->last_seen, reading->time);
}

void
strata_task_set_perf_events (StrataTask *self, gboolean has_events, gint64 time)
{
  if (self->has_perf_events != has_events)
    strata_task_note (self, has_events ? STRATA_NOTE_SWITCHES_BEGIN : STRATA_NOTE_SWITCHES_END, time, 0, 0);
  self->has_perf_events = has_events;
  self->perf_end = has_events ? 0 : time;
  self->last_seen = MAX (self->last_seen, time);
}

void
strata_task_set_needs_stops (StrataTask *self, gboolean needs_stops)
{
  self->image->session->has_new_need_for_stops |= needs_stops && !self->needs_stops;
  self->needs_stops = needs_stops;
}

void
strata_image_end (StrataImage *self)
{
  while (self->tasks->len > 0)
    strata_task_end (self->tasks->pdata[self->tasks->len - 1]);
  if (self->generated[0] != NULL)
    strata_name_map_close (self->generated[0]->names);
  g_hash_table_remove (self->session->live_images, GINT_TO_POINTER (self->pid));
}

StrataImage *
strata_image_new (StrataSession *session, StrataImageOrigin origin, int pid, int parent_pid, StrataImage *parent,
                  const char *command, gint64 time)
{
  StrataImage *earlier = strata_session_find_image (session, pid), *self = g_new0 (StrataImage, 1);
  gboolean is_copy = origin == STRATA_ORIGIN_FORK && parent != NULL;
  g_autofree char *folder = strata_proc_read_link (pid, "cwd");

  if (earlier != NULL)
    strata_image_end (earlier);
  *self = (StrataImage){ session, session->images->len + 1, pid, parent_pid, parent, origin, time };
  self->command = g_strdup (is_copy ? parent->command : command);
  self->tasks = g_ptr_array_new ();
  self->code = is_copy ? g_array_copy (parent->code) : g_array_new (FALSE, FALSE, sizeof (StrataCodeRange));
  if (is_copy)
    {
      self->stack_start = parent->stack_start;
      self->traits = parent->traits;
      self->space = parent->space;
      if (parent->generated[0] != NULL)
        self->inherited_names = strata_name_map_update (parent->generated[0]->names).size;
    }
  g_ptr_array_add (session->images, self);
  g_hash_table_insert (session->live_images, GINT_TO_POINTER (pid), self);
  g_hash_table_insert (session->latest_images, GINT_TO_POINTER (pid), self);
  STRATA_WRITE_ROW (session->writer, IMAGE, StrataImageRow, self->id, time, pid, parent_pid,
                    parent != NULL ? parent->id : 0, origin, strata_writer_add_string (session->writer, self->command),
                    strata_writer_add_string (session->writer, folder));
  return self;
}

/* The thread that makes an exec takes over the id of the main thread, and all others end. */
static StrataTask *
find_execing_task (const StrataImage *self)
{
  StrataTask *found = self->execing != NULL ? self->execing : strata_session_find_task (self->session, self->pid);

  for (guint i = 0; (found == NULL || found->perf_end != 0) && i < self->tasks->len; i++)
    if (((StrataTask *) self->tasks->pdata[i])->has_perf_events)
      found = self->tasks->pdata[i];
  return found;
}

static gint64
find_last_sign (const StrataImage *self, const StrataTask *execing)
{
  gint64 time = self->start;

  if (self->execing != NULL && self->exec_time >= execing->last_message)
    return self->exec_time;
  for (guint i = 0; i < self->tasks->len; i++)
    {
      const StrataTask *task = self->tasks->pdata[i];

      time = MAX (time, MAX (task->last_seen, task->last_message));
    }
  return time;
}

StrataImage *
strata_image_exec (StrataImage *self, const char *command, gint64 time)
{
  StrataTask *previous = find_execing_task (self), *task;
  StrataObstacle obstacle = self->execing != NULL ? self->exec_obstacle : STRATA_OBSTACLE_UNKNOWN;
  StrataImage *next;

  time = time != 0 ? time : find_last_sign (self, previous);
  for (guint i = 0; i < self->tasks->len; i++)
    {
      StrataTask *other = self->tasks->pdata[i];

      other->last_seen = other->perf_end != 0 ? other->last_seen : MAX (other->last_seen, time);
    }
  next = strata_image_new (self->session, STRATA_ORIGIN_EXEC, self->pid, self->parent_pid, self, command, time);
  next->untraced = obstacle;
  if (obstacle != STRATA_OBSTACLE_UNKNOWN)
    strata_image_note (next, STRATA_NOTE_UNTRACED, time, obstacle, NULL);
  task = add_task (
      next, NULL, (StrataThreadRow){ .time = time, .tid = self->pid, .previous = previous != NULL ? previous->id : 0 });
  if (previous != NULL)
    {
      task->last = previous->last;
      task->last.seen = STRATA_SEEN_RUNNABLE;
      task->judged_cpu = previous->last.counters.cpu;
      task->n_stops = previous->n_stops;
      task->has_perf_events = previous->has_perf_events;
    }
  return next;
}

gboolean
strata_image_is_in_exec (const StrataImage *self)
{
  return self->execing != NULL && self->execing->tid == self->pid && !self->execing->has_perf_events
         && self->execing->perf_end == 0;
}

void
strata_image_set_command (StrataImage *self, const char *command)
{
  if (!self->lacks_command || command == NULL || *command == '\0')
    return;
  self->lacks_command = FALSE;
  g_free (self->command);
  self->command = g_strdup (command);
  strata_image_note (self, STRATA_NOTE_COMMAND, self->start, 0, command);
}

void
strata_image_set_title (StrataImage *self, const char *text, gint64 time)
{
  if (text == NULL || g_str_has_prefix (self->command, text) || g_str_hash (text) == self->title)
    return;
  self->title = g_str_hash (text);
  strata_image_note (self, STRATA_NOTE_TITLE, time, 0, text);
}

gboolean
strata_image_has_stack (const StrataImage *self, guint64 stack_start)
{
  return self->stack_start == 0 || stack_start == 0
         || ABS ((gint64) (self->stack_start - stack_start)) <= STACK_START_SLACK;
}
