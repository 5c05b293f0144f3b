#include "model/job.h"

#include <glib/gi18n.h>
#include <sys/resource.h>
#include <unistd.h>

/* Jobs run at a lower priority, so that the main thread gets a core as soon as it wants one. */
#define EXTRA_NICENESS 7

struct _StrataJobGroup
{
  GObject parent_instance;
  GList *running; /* StrataJob, including those that wait for the others */
};

G_DEFINE_FINAL_TYPE (StrataJobGroup, strata_job_group, G_TYPE_OBJECT)

typedef struct
{
  StrataJob *job; /* NULL once nobody wants the result */
  const StrataWork *work;
  gpointer input;
  GCancellable *cancellable;
  gpointer result; /* not in the task, which would free it only after the run counts as ended */
  GTask *task;     /* NULL once the run has a thread */
} Run;

struct _StrataJob
{
  StrataJobGroup *group;
  const StrataWork *work;
  StrataDoneFunc done;
  gpointer owner;
  Run *run;
};

static guint changed_signal;
static int n_runs;

gboolean
strata_is_main_thread (void)
{
  return gettid () == getpid ();
}

static void
strata_job_group_class_init (StrataJobGroupClass *klass)
{
  changed_signal =
      g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
strata_job_group_init (StrataJobGroup *self)
{
}

StrataJobGroup *
strata_job_group_new (void)
{
  return g_object_new (STRATA_TYPE_JOB_GROUP, NULL);
}

gboolean
strata_job_group_is_busy (StrataJobGroup *self)
{
  return self->running != NULL;
}

void
strata_job_group_cancel (StrataJobGroup *self)
{
  g_autoptr (GError) error = g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("Cancelled."));

  g_assert (strata_is_main_thread ());
  for (guint n = g_list_length (self->running); n > 0 && self->running != NULL; n--)
    {
      StrataJob *job = self->running->data;

      strata_job_stop (job);
      job->done (job->owner, NULL, error);
    }
}

StrataJob *
strata_job_new (StrataJobGroup *group, const StrataWork *work, StrataDoneFunc done, gpointer owner)
{
  StrataJob *self = g_new (StrataJob, 1);

  g_assert (strata_is_main_thread ());
  g_assert (work->work != NULL && done != NULL);
  *self = (StrataJob){ group != NULL ? g_object_ref (group) : strata_job_group_new (), work, done, owner };
  return self;
}

void
strata_job_free (StrataJob *self)
{
  strata_job_stop (self);
  g_object_unref (self->group);
  g_free (self);
}

static gpointer
work_in_thread (gpointer data)
{
  g_autoptr (GTask) task = data;
  Run *run = g_task_get_task_data (task);
  GError *error = NULL;

  if (g_task_return_error_if_cancelled (task))
    return NULL;
  /* On Linux this affects only the calling thread, and the threads that it starts. */
  setpriority (PRIO_PROCESS, 0, getpriority (PRIO_PROCESS, getpid ()) + EXTRA_NICENESS);
  run->result = run->work->work (run->input, run->cancellable, &error);
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
  return NULL;
}

/* Each run gets a thread of its own, and not one from GLib's pool. A thread cannot regain its priority, and the main
 * thread waits for the icons that GTK loads in that pool. */
static void
launch (Run *run)
{
  GTask *task = g_steal_pointer (&run->task);

  if (task != NULL)
    g_thread_unref (g_thread_new ("strata-job", work_in_thread, task));
}

static gboolean
launch_if_all_are_waiting (gpointer data)
{
  StrataJobGroup *group = data;

  for (GList *link = group->running; link != NULL; link = link->next)
    if (((StrataJob *) link->data)->run->task == NULL)
      return G_SOURCE_REMOVE;
  if (group->running != NULL)
    launch (((StrataJob *) group->running->data)->run);
  return G_SOURCE_REMOVE;
}

/* This waits until the main loop is idle, because a job that has just ended may start another, and its result should be
 * painted first. */
static void
schedule_waiting_jobs (StrataJobGroup *group)
{
  if (group->running != NULL)
    g_idle_add_full (G_PRIORITY_LOW, launch_if_all_are_waiting, g_object_ref (group), g_object_unref);
}

static void
detach_run (StrataJob *self)
{
  Run *run = g_steal_pointer (&self->run);

  run->job = NULL;
  launch (run); /* a run that was stopped while waiting needs a thread too, to free its input */
  self->group->running = g_list_remove (self->group->running, self);
  schedule_waiting_jobs (self->group);
  g_signal_emit (self->group, changed_signal, 0);
}

void
strata_job_stop (StrataJob *self)
{
  g_assert (strata_is_main_thread ());

  if (self->run == NULL)
    return;
  g_cancellable_cancel (self->run->cancellable);
  detach_run (self);
}

static void
run_free (gpointer data)
{
  Run *run = data;

  if (run->work->free_result != NULL && run->result != NULL)
    run->work->free_result (run->result);
  if (run->work->free_input != NULL && run->input != NULL)
    run->work->free_input (run->input);
  g_object_unref (run->cancellable);
  g_free (run);
  if (g_atomic_int_dec_and_test (&n_runs))
    g_main_context_wakeup (NULL);
}

static void
on_finished (GObject *source, GAsyncResult *task, gpointer data)
{
  Run *run = data;
  StrataJob *self = run->job;
  g_autoptr (GError) error = NULL;

  g_assert (strata_is_main_thread ());
  if (self == NULL)
    return;

  gpointer result = g_task_propagate_boolean (G_TASK (task), &error) ? g_steal_pointer (&run->result) : NULL;
  detach_run (self);
  self->done (self->owner, result, error);
  if (result != NULL && run->work->free_result != NULL)
    run->work->free_result (result);
}

static void
attach_run (StrataJob *self, gpointer input)
{
  Run *run = g_new (Run, 1);

  g_assert (strata_is_main_thread ());
  strata_job_stop (self);
  *run = (Run){ self, self->work, input, g_cancellable_new () };
  run->task = g_task_new (NULL, run->cancellable, on_finished, run);
  g_task_set_task_data (run->task, run, run_free);
  self->run = run;
  g_atomic_int_inc (&n_runs);
  self->group->running = g_list_append (self->group->running, self);
}

void
strata_job_start (StrataJob *self, gpointer input)
{
  attach_run (self, input);
  launch (self->run);
  g_signal_emit (self->group, changed_signal, 0);
}

void
strata_job_start_last (StrataJob *self, gpointer input)
{
  attach_run (self, input);
  schedule_waiting_jobs (self->group);
  g_signal_emit (self->group, changed_signal, 0);
}

gboolean
strata_job_is_running (const StrataJob *self)
{
  return self->run != NULL;
}

void
strata_jobs_wait (void)
{
  g_assert (strata_is_main_thread ());

  while (g_atomic_int_get (&n_runs) > 0)
    g_main_context_iteration (NULL, TRUE);
}
