#include "record/sources/poll.h"

#include "record/sources/obstacles.h"
#include "record/tracking/code-map.h"
#include "record/tracking/unwinder.h"

#include <unistd.h>

/* The kernel counts user time in ticks, so it takes two of them to show that a thread runs its own code. */
#define USER_TIME_IN_HANDLER 20000000
/* Stops take over where perf events miss more than one part in this of the CPU time. */
#define MISSED_SHARE 20
/* The count of CPU time lags by up to a tick of the kernel, so less than this may not be missing at all. */
#define MISSED_SLACK 6000000
/* A thread that is alive this long after perf events reported its end has run a set-user-id program. */
#define LONGEST_EXIT 20000000
#define LONGEST_WITHOUT_MESSAGES 3000000
#define RECENT_IMAGES 256
#define LONGEST_TITLE_PAUSE 500000000

typedef struct
{
  int pid;
  int tid;
  StrataThreadFiles *files;
  StrataLook *look;
} NewThread;

static void
new_thread_clear (gpointer data)
{
  g_clear_pointer (&((NewThread *) data)->files, strata_thread_files_free);
}

static GArray *
new_threads_new (void)
{
  GArray *found = g_array_new (FALSE, FALSE, sizeof (NewThread));

  g_array_set_clear_func (found, new_thread_clear);
  return found;
}

/* Looking at very many threads takes long, and meanwhile the rings would fill. Any task may end here. */
static void
keep_up (StrataPoll *self)
{
  if (self->messages == NULL)
    return;
  if (strata_stops_are_due)
    strata_stops_serve (self->stops);
  if (strata_clock_now () < self->messages_due)
    return;
  strata_messages_read (self->messages);
  self->messages_due = strata_clock_now () + LONGEST_WITHOUT_MESSAGES;
}

static void
add_new_thread (StrataSession *session, GArray *found, int pid, int tid)
{
  NewThread thread = { pid, tid };

  if (strata_session_find_task (session, tid) != NULL || pid == getpid ())
    return;
  thread.files = strata_thread_files_new (pid, tid);
  thread.look = strata_thread_files_look (thread.files, NULL);
  g_array_append_val (found, thread);
}

static void
find_children (StrataSession *session, StrataThreadFiles *files, GArray *found)
{
  g_autoptr (GArray) pids = g_array_new (FALSE, FALSE, sizeof (int));

  strata_thread_files_list_children (files, pids);
  for (guint i = 0; i < pids->len; i++)
    if (strata_session_find_image (session, g_array_index (pids, int, i)) == NULL)
      add_new_thread (session, found, g_array_index (pids, int, i), g_array_index (pids, int, i));
}

static void
find_threads (StrataPoll *self, int pid, GArray *found)
{
  g_autoptr (GArray) tids = g_array_new (FALSE, FALSE, sizeof (int));

  strata_proc_list_threads (pid, tids);
  for (guint i = 0; i < tids->len; i++)
    {
      keep_up (self);
      if (g_array_index (tids, int, i) != pid)
        add_new_thread (self->session, found, pid, g_array_index (tids, int, i));
    }
}

static void
look_at_image (StrataPoll *self, StrataImage *image, GArray *found)
{
  gboolean threads_differ = FALSE;

  for (guint i = 0; i < image->tasks->len; i++)
    {
      StrataTask *task = image->tasks->pdata[i];
      StrataLook *look = task->look = strata_thread_files_look (task->files, task->slot);

      if (task->is_being_stopped && look->reading.seen == STRATA_SEEN_STOPPED)
        strata_look_mark_runnable (look);
      threads_differ |= look->is_gone || (look->has_changed && (guint) look->n_threads != image->tasks->len);
      if (look->has_changed && !look->is_gone)
        find_children (self->session, task->files, found);
      keep_up (self);
    }
  if (threads_differ)
    find_threads (self, image->pid, found);
}

/* A thread that has just been found has not listed its own children yet, and will not while it stays asleep. */
static void
find_all_below (StrataPoll *self, GArray *found)
{
  for (guint i = 0; i < found->len; i++)
    {
      NewThread thread = g_array_index (found, NewThread, i);

      if (thread.pid == thread.tid && thread.look->n_threads > 1)
        find_threads (self, thread.pid, found);
      find_children (self->session, thread.files, found);
    }
}

static StrataUnwound
unwind_look (StrataTask *task, StrataLook *look)
{
  g_autofree StrataRemoteStack *stack = g_steal_pointer (&look->stack);
  StrataUnwound whole;

  if (stack == NULL || stack->memory.size == 0)
    return (StrataUnwound){ 0 };

  /* What lies beyond the first copy belongs to the same stack only if the thread has not run since. */
  StrataStackMemory first = stack->memory;
  first.fetch = NULL;
  StrataUnwound unwound = strata_image_unwind (task->image, &look->registers, &first, TRUE);
  if (!unwound.is_truncated)
    return unwound;
  whole = strata_image_unwind (task->image, &look->registers, &stack->memory, FALSE);
  return strata_thread_files_is_unchanged (task->files) ? whole : unwound;
}

static void
watch_call (StrataTask *task, const StrataCounters *counters)
{
  gint64 start = task->slot != NULL ? task->slot->call_start : 0;

  if (start != task->watched_call)
    {
      task->watched_call = start;
      task->user_at_call = counters->user;
    }
  else if (start != 0 && counters->user - task->user_at_call >= USER_TIME_IN_HANDLER)
    task->abandoned_call = start;
}

/* Perf events miss time in the kernel without privileges, and stacks that are larger than their copy. */
static void
judge_perf_events (StrataTask *task, const StrataCounters *counters, gboolean ticks_in_kernel)
{
  gint64 used = MAX (counters->cpu - task->judged_cpu, 0);
  gint64 covered = task->covered_cpu + (ticks_in_kernel || task->is_too_deep ? 0 : MIN (task->cpu_in_calls, used));

  if (!task->has_perf_events)
    return;
  task->missed_cpu = CLAMP (task->missed_cpu + used - used / MISSED_SHARE - covered, 0, 3L * MISSED_SLACK);
  strata_task_set_needs_stops (task, task->n_cut_in_a_row > 1 || task->missed_cpu > MISSED_SLACK);
  task->judged_cpu += used;
  task->covered_cpu = task->cpu_in_calls = task->is_too_deep = 0;
}

static void
apply_look (StrataTask *task, StrataLook *look)
{
  StrataReadingRow reading = look->reading;

  if (reading.time < task->last.time)
    return;
  if (task->perf_end != 0 && reading.time > task->perf_end + LONGEST_EXIT && !look->is_exiting)
    task->perf_end = 0;
  if (!look->has_changed && strata_seen_is_blocked (task->last.seen))
    {
      task->last_seen = MAX (task->last_seen, task->unchanged_at = reading.time);
      return;
    }

  StrataUnwound unwound = unwind_look (task, look);
  reading.stack = unwound.stack;
  /* The library waits for the recorder on a futex, which is none of the program's locks. */
  if (unwound.is_own_work)
    reading.wait_kind = reading.object = reading.primitive = reading.holder = 0;
  watch_call (task, &reading.counters);
  task->image->session->has_hidden_waits |= reading.wait_kind == STRATA_WAIT_HIDDEN;
  strata_task_set_name (task, look->name);
  strata_task_write_reading (task, &reading);
}

/* A message can introduce a process that has already gone on to an exec. Only the look at it as a new thread shows that
 * in time for its new threads and children to join the right image. */
static void
hand_over_look (StrataSession *session, const NewThread *thread)
{
  StrataTask *task = strata_session_find_task (session, thread->tid);

  if (task != NULL && task->look == NULL && thread->pid == thread->tid && !thread->look->is_gone
      && thread->look->reading.time > task->last.time
      && !strata_image_has_stack (task->image, thread->look->stack_start))
    task->look = thread->look;
}

static const char *
get_command (const StrataLook *look)
{
  return look->command != NULL ? look->command : look->name;
}

static void
note_stream_ends (StrataImage *image, gint64 time)
{
  static const char *const streams[] = { "fd/0", "fd/1", "fd/2" };

  for (guint i = 0; i < G_N_ELEMENTS (streams); i++)
    {
      g_autofree char *name = strata_proc_read_link (image->pid, streams[i]);

      if (name != NULL && g_str_has_prefix (name, "pipe:"))
        strata_image_note (image, STRATA_NOTE_STREAM_END, time, i > 0, name);
    }
}

/* The library may only not have started yet, so the reader decides whether what is found here matters. */
static void
inspect (StrataImage *image, gint64 time)
{
  if (image->is_announced || image->is_inspected || image->session->library == NULL)
    return;
  image->is_inspected = TRUE;

  StrataObstacle obstacle = strata_find_obstacle_to_library (image);
  if (obstacle == STRATA_OBSTACLE_UNKNOWN)
    return;
  image->untraced = obstacle;
  strata_image_note (image, STRATA_NOTE_UNTRACED, time, image->untraced, NULL);
  note_stream_ends (image, time);
}

static void
follow_title (StrataImage *image, StrataTask *task, const StrataLook *look)
{
  gint64 time = look->reading.time;

  if (image->origin != STRATA_ORIGIN_FORK || !look->has_changed || time < image->title_due_at)
    return;

  g_autofree char *command = strata_thread_files_read_command (task->files, image->stack_start);
  image->title_due_at = time + MIN ((time - image->start) / 4, LONGEST_TITLE_PAUSE);
  strata_image_set_title (image, command, time);
}

/* Returns the image that the process runs now. */
static StrataImage *
follow_program (StrataImage *image)
{
  StrataTask *task = strata_session_find_task (image->session, image->pid);
  StrataLook *look = task != NULL ? task->look : NULL;

  if (look != NULL && (look->is_gone || look->is_exiting) && strata_image_is_in_exec (image))
    {
      task->look = NULL;
      image = strata_image_exec (image, image->exec_name, 0);
      ((StrataTask *) image->tasks->pdata[0])->look = look;
      return image;
    }
  if (look == NULL || look->is_gone || look->is_exiting || look->reading.time < MAX (task->last_message, image->start))
    return image;
  /* The look lasts as long as the task that has ended with the old image. */
  if (!strata_image_has_stack (image, look->stack_start))
    {
      task->look = NULL;
      image = strata_image_exec (image, get_command (look), 0);
      task = image->tasks->pdata[0];
      task->look = look;
    }
  /* A privileged process shows no stack. Any other shows none only in the middle of an exec. */
  if (look->stack_start == 0 && look->reading.time - image->start < LONGEST_EXIT)
    return image;
  image->stack_start = look->stack_start != 0 ? look->stack_start : image->stack_start;
  image->awaits_exec = FALSE;
  strata_image_set_command (image, look->command);
  strata_image_seek_rank (image);
  inspect (image, look->reading.time);
  follow_title (image, task, look);
  return image;
}

static void
apply_looks (StrataPoll *self, StrataImage *image)
{
  for (guint i = image->tasks->len; i-- > 0;)
    {
      StrataTask *task = image->tasks->pdata[i];
      StrataLook *look = g_steal_pointer (&task->look);

      if (strata_stops_are_due)
        strata_stops_serve (self->stops);
      if (look != NULL && !look->is_gone)
        {
          apply_look (task, look);
          judge_perf_events (task, &look->reading.counters, self->ticks_in_kernel);
        }
      if (look != NULL && (look->is_gone || look->reading.seen == STRATA_SEEN_ENDED))
        strata_task_end (task);
    }
}

/* The parent of a fork may have ended by the time that the fork is found. Its stack still tells whose copy it is. */
static StrataImage *
find_parent (StrataSession *session, const StrataLook *look)
{
  StrataImage *parent = strata_session_find_image (session, look->parent);
  guint n = session->images->len;

  for (guint i = n; parent == NULL && look->stack_start != 0 && i-- > 0 && n - i <= RECENT_IMAGES;)
    if (((StrataImage *) session->images->pdata[i])->stack_start == look->stack_start)
      parent = session->images->pdata[i];
  return parent;
}

static StrataImage *
start_image (StrataSession *session, const NewThread *thread, gboolean is_older)
{
  const StrataLook *look = thread->look;
  StrataImage *parent = find_parent (session, look);
  gboolean is_fork =
      parent != NULL && strata_image_has_stack (parent, look->stack_start) && (!is_older || look->stack_start != 0);
  StrataImage *image = strata_image_new (session, is_fork ? STRATA_ORIGIN_FORK : STRATA_ORIGIN_FOUND, thread->pid,
                                         look->parent, parent, get_command (look), look->reading.time);

  if (!is_fork)
    image->stack_start = look->stack_start;
  else if (look->stack_start != 0)
    strata_image_set_title (image, look->command, image->start);
  if (is_older)
    {
      strata_image_note (image, STRATA_NOTE_CPU_BEFORE, image->start, strata_proc_get_cpu_time (image->pid), NULL);
      g_array_set_size (image->code, 0);
    }
  return image;
}

/* An exec may lie between the look at a thread and what is known of its process. A thread of the program before is
 * gone by now. One of the program after is found again, once the main thread has shown the exec. */
static gboolean
is_thread_of (const StrataImage *image, const NewThread *thread)
{
  return !thread->look->is_exiting && !strata_proc_is_gone (thread->tid)
         && (strata_image_has_stack (image, thread->look->stack_start)
             || strata_session_find_task (image->session, image->pid) == NULL);
}

static void
adopt (StrataSession *session, NewThread *thread, gboolean is_older)
{
  StrataImage *image = strata_session_find_image (session, thread->pid);
  StrataLook *look = thread->look;
  gboolean has_ended = look->reading.seen == STRATA_SEEN_ENDED;

  if (look->is_gone || strata_session_find_task (session, thread->tid) != NULL
      || (has_ended && !(is_older && look->n_threads > 1)))
    return;
  if (image == NULL && thread->pid == thread->tid)
    image = start_image (session, thread, is_older);
  if (image == NULL || (thread->pid != thread->tid && !is_thread_of (image, thread)))
    return;

  StrataTask *task =
      strata_task_new (image, thread->tid, g_steal_pointer (&thread->files), look->reading.time, is_older);
  task->judged_cpu = look->reading.counters.cpu;
  apply_look (task, look);
  if (thread->pid == thread->tid && look->stack_start != 0)
    {
      strata_image_seek_rank (image);
      inspect (image, look->reading.time);
    }
}

static void
end_if_empty (StrataImage *image)
{
  gint64 used;

  if (image->tasks->len > 0)
    return;
  /* A zombie still has its count. */
  if ((used = strata_proc_get_cpu_time (image->pid)) > 0)
    strata_image_note (image, STRATA_NOTE_CPU_SO_FAR, strata_clock_now (), used, NULL);
  strata_image_end (image);
}

void
strata_poll_run (StrataPoll *self)
{
  StrataSession *session = self->session;
  g_autoptr (GArray) found = new_threads_new ();
  g_autoptr (GList) before = g_hash_table_get_values (session->live_images);
  g_autoptr (GList) after = NULL;

  self->messages_due = strata_clock_now () + LONGEST_WITHOUT_MESSAGES;
  for (GList *link = before; link != NULL; link = link->next)
    look_at_image (self, link->data, found);
  if (self->own_files != NULL)
    find_children (session, self->own_files, found);
  find_all_below (self, found);

  strata_messages_read (self->messages);
  for (guint i = 0; i < found->len; i++)
    hand_over_look (session, &g_array_index (found, NewThread, i));

  after = g_hash_table_get_values (session->live_images);
  for (GList *link = after; link != NULL; link = link->next)
    link->data = follow_program (link->data);
  for (GList *link = after; link != NULL; link = link->next)
    apply_looks (self, link->data);
  for (guint i = 0; i < found->len; i++)
    adopt (session, &g_array_index (found, NewThread, i), FALSE);
  for (GList *link = after; link != NULL; link = link->next)
    end_if_empty (link->data);
  strata_session_free_ended_tasks (session);
}

gboolean
strata_poll_attach (StrataSession *session, int pid)
{
  g_autoptr (GArray) found = new_threads_new ();

  add_new_thread (session, found, pid, pid);
  find_all_below (&(StrataPoll){ session }, found);
  for (guint i = 0; i < found->len && (i == 0 || session->images->len > 0); i++)
    adopt (session, &g_array_index (found, NewThread, i), TRUE);
  return session->images->len > 0;
}
