/* A poll first looks at every thread, then reads the messages, and only then acts on what it saw. So whatever
 * the preloaded library sent before a look, such as news of an exec or a thread's last call, is known by then. */
#include "record/session.h"

#include <unistd.h>

typedef struct
{
  int pid;
  int tid;
  StrataProbe *probe;
  StrataLook *look;
} Newcomer;

static void
newcomer_clear (gpointer data)
{
  Newcomer *newcomer = data;

  g_clear_pointer (&newcomer->probe, strata_probe_free);
}

static gboolean
is_known (StrataSession *session, int tid)
{
  return g_hash_table_contains (session->tasks, GINT_TO_POINTER (tid));
}

static void
add_newcomer (StrataSession *session, GArray *newcomers, int pid, int tid)
{
  Newcomer newcomer = { pid, tid };

  if (is_known (session, tid))
    return;
  newcomer.probe = strata_probe_new (pid, tid);
  newcomer.look = strata_probe_look (newcomer.probe, 0);
  g_array_append_val (newcomers, newcomer);
}

static void
find_children (StrataSession *session, StrataProbe *probe, GArray *newcomers)
{
  g_autoptr (GArray) pids = g_array_new (FALSE, FALSE, sizeof (int));

  strata_probe_list_children (probe, pids);
  for (guint i = 0; i < pids->len; i++)
    add_newcomer (session, newcomers, g_array_index (pids, int, i), g_array_index (pids, int, i));
}

static void
find_threads (StrataSession *session, int pid, GArray *newcomers)
{
  g_autoptr (GArray) tids = g_array_new (FALSE, FALSE, sizeof (int));

  strata_proc_list_threads (pid, tids);
  for (guint i = 0; i < tids->len; i++)
    if (g_array_index (tids, int, i) != pid)
      add_newcomer (session, newcomers, pid, g_array_index (tids, int, i));
}

static void
look_at_image (StrataImage *image, GArray *newcomers)
{
  gboolean threads_differ = FALSE;

  for (guint i = 0; i < image->tasks->len; i++)
    {
      StrataTask *task = image->tasks->pdata[i];
      const StrataLook *look = task->look = strata_probe_look (task->probe, task->call_slot);

      threads_differ |= look->is_gone || (look->has_changed && (guint) look->n_threads != image->tasks->len);
      if (look->has_changed && !look->is_gone)
        find_children (image->session, task->probe, newcomers);
    }
  if (threads_differ)
    find_threads (image->session, image->pid, newcomers);
}

/* The probe of a newcomer has not listed its own newcomers yet, and will not while it stays asleep. */
static void
find_newcomers_of_newcomers (StrataSession *session, GArray *newcomers)
{
  for (guint i = 0; i < newcomers->len; i++)
    {
      Newcomer newcomer = g_array_index (newcomers, Newcomer, i);

      if (newcomer.pid == newcomer.tid && newcomer.look->n_threads > 1)
        find_threads (session, newcomer.pid, newcomers);
      find_children (session, newcomer.probe, newcomers);
    }
}

static void
apply_look (StrataTask *task, StrataLook *look)
{
  const StrataSighting *last = strata_timesheet_get_last (task->timesheet);
  StrataSighting *now = &look->sighting;

  /* This is kept in the look, for as long as the thread stays as it is. */
  if (look->stack.size > 0)
    now->doing.stack = strata_image_unwind (task->image, &look->registers, &look->stack);
  if (now->time < last->time)
    return;
  if (look->is_zombie)
    {
      gint64 used = now->counters.cpu - last->counters.cpu + now->counters.queued - last->counters.queued;

      now->time = MIN (now->time, MAX (last->time + MAX (used, 0), task->last_message));
      now->counters.voluntary_switches = last->counters.voluntary_switches;
    }
  task->image->session->was_refused |= look->is_refused && now->is_blocked;
  strata_task_set_name (task, look->name);
  strata_task_advance (task, now);
}

/* A message can introduce a process that has already gone on to an exec. Only the look at it as a newcomer shows that
 * in time for its new threads and children to join the right image. */
static void
hand_over_look (StrataSession *session, const Newcomer *newcomer)
{
  StrataTask *task = g_hash_table_lookup (session->tasks, GINT_TO_POINTER (newcomer->tid));

  if (task != NULL && task->look == NULL && newcomer->pid == newcomer->tid && !newcomer->look->is_gone
      && newcomer->look->sighting.time > strata_timesheet_get_last (task->timesheet)->time
      && !strata_image_has_stack (task->image, newcomer->look->stack_start))
    task->look = newcomer->look;
}

static const char *
get_command (const StrataLook *look)
{
  return look->command != NULL ? look->command : look->name;
}

/* Returns the image that the process runs now. */
static StrataImage *
follow_exec (StrataImage *image)
{
  StrataTask *task = g_hash_table_lookup (image->session->tasks, GINT_TO_POINTER (image->pid));
  const StrataLook *look = task != NULL ? task->look : NULL;
  StrataLook seen;

  if (look == NULL || look->is_gone || look->stack_start == 0 || look->sighting.time < task->last_message)
    return image;
  seen = *look;
  if (!strata_image_has_stack (image, seen.stack_start))
    {
      g_autofree char *command = g_strdup (get_command (look)); /* the look ends with the old image */

      image = strata_image_exec (image, command, &seen.sighting);
      strata_task_set_name (image->tasks->pdata[0], seen.name);
      seen.sighting.is_blocked = FALSE;
      strata_task_advance (image->tasks->pdata[0], &seen.sighting);
    }
  image->stack_start = seen.stack_start;
  return image;
}

static void
apply_looks (gpointer data, gpointer unused)
{
  StrataImage *image = data;

  for (guint i = image->tasks->len; i-- > 0;)
    {
      StrataTask *task = image->tasks->pdata[i];
      StrataLook *look = g_steal_pointer (&task->look);

      if (look != NULL && !look->is_gone)
        apply_look (task, look);
      if (look != NULL && (look->is_gone || look->is_zombie))
        strata_task_end (task);
    }
}

static StrataImage *
start_image (StrataSession *session, const Newcomer *newcomer, gint64 start)
{
  const StrataLook *look = newcomer->look;
  StrataImage *parent = g_hash_table_lookup (session->live_images, GINT_TO_POINTER (look->parent));
  gboolean is_fork = parent != NULL && strata_image_has_stack (parent, look->stack_start);
  StrataImageFacts facts = { newcomer->pid, look->parent, get_command (look), .start = start };
  StrataImage *image = strata_image_new (session, parent, &facts, is_fork);

  if (!is_fork)
    image->stack_start = look->stack_start;
  return image;
}

/* An exec may lie between the look at a thread and what is known of its process. A thread of the program before is
 * gone by now. One of the program after is found again, once the main thread has shown the exec. */
static gboolean
is_thread_of (const StrataImage *image, const Newcomer *thread)
{
  return !thread->look->is_exiting && !strata_proc_is_gone (thread->tid)
         && (strata_image_has_stack (image, thread->look->stack_start) || !is_known (image->session, image->pid));
}

/* Those that were there before the recording began bring counters that are not part of it. */
static void
adopt (StrataSession *session, Newcomer *newcomer, gboolean is_old)
{
  StrataImage *image = g_hash_table_lookup (session->live_images, GINT_TO_POINTER (newcomer->pid));
  const StrataSighting *first = &newcomer->look->sighting;
  gint64 start = is_old ? first->time : strata_estimate_birth (session, first);

  if (newcomer->look->is_gone || is_known (session, newcomer->tid)
      || (newcomer->look->is_zombie && !(is_old && newcomer->look->n_threads > 1)))
    return;
  if (image == NULL && newcomer->pid == newcomer->tid)
    image = start_image (session, newcomer, start);
  if (image != NULL && (newcomer->pid == newcomer->tid || is_thread_of (image, newcomer)))
    apply_look (strata_task_new (image, newcomer->tid, g_steal_pointer (&newcomer->probe), start,
                                 is_old ? &first->counters : NULL),
                newcomer->look);
}

static GArray *
newcomers_new (void)
{
  GArray *newcomers = g_array_new (FALSE, FALSE, sizeof (Newcomer));

  g_array_set_clear_func (newcomers, newcomer_clear);
  return newcomers;
}

void
strata_session_poll (StrataSession *self)
{
  g_autoptr (GArray) newcomers = newcomers_new ();
  g_autoptr (GList) before = g_hash_table_get_values (self->live_images);
  g_autoptr (GList) after = NULL;

  for (GList *link = before; link != NULL; link = link->next)
    look_at_image (link->data, newcomers);
  if (self->orphanage != NULL)
    find_children (self, self->orphanage, newcomers);
  find_newcomers_of_newcomers (self, newcomers);

  strata_session_read_letters (self);
  for (guint i = 0; i < newcomers->len; i++)
    hand_over_look (self, &g_array_index (newcomers, Newcomer, i));

  after = g_hash_table_get_values (self->live_images);
  for (GList *link = after; link != NULL; link = link->next)
    link->data = follow_exec (link->data);
  strata_session_read_faults (self);
  g_list_foreach (after, apply_looks, NULL);
  for (guint i = 0; i < newcomers->len; i++)
    adopt (self, &g_array_index (newcomers, Newcomer, i), FALSE);
  for (GList *link = after; link != NULL; link = link->next)
    if (((StrataImage *) link->data)->tasks->len == 0 && strata_image_learn_outcome (link->data))
      strata_image_end (link->data);
}

gboolean
strata_session_attach (StrataSession *self, int pid)
{
  g_autoptr (GArray) newcomers = newcomers_new ();

  add_newcomer (self, newcomers, pid, pid);
  find_newcomers_of_newcomers (self, newcomers);
  for (guint i = 0; i < newcomers->len; i++)
    if (i == 0 || (self->images->len > 0 && g_array_index (newcomers, Newcomer, i).pid != getpid ()))
      adopt (self, &g_array_index (newcomers, Newcomer, i), TRUE);
  return self->images->len > 0;
}
