#include "record/recorder.h"

#include "record/channel/proc-text.h"
#include "record/closing-messages.h"
#include "record/launch.h"
#include "record/machine-facts.h"
#include "record/sources/poll.h"
#include "record/stand-in.h"
#include "record/store/folder-name.h"
#include "record/tracking/code-map.h"
#include "record/tracking/launchers.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_PERIOD 10000000
#define HURRIED_PERIOD 1000000
#define FLUSH_PERIOD 200000000
/* With very many threads, polls are spaced out to take no more than one part in this of a CPU. */
#define POLL_SHARE 5
#define SHORTEST_TIME_SLICE 100000

typedef struct
{
  const StrataRecordOptions *options;
  StrataStandIn *stand_in; /* NULL when attached */
  char *path;
  char *job_path; /* the recording of the job that @path is a rank of, or NULL */
  StrataRank rank;
  gboolean has_made_job;
  char *library;
  StrataRing *ring;
  StrataWriter *writer;
  StrataArchive *archive;
  StrataSession *session;
  StrataPerfEvents *perf_events;
  int perf_error;
  StrataPoll poll;
  int pid;
  gboolean has_ended;    /* the command has, and has been collected */
  gboolean has_children; /* the recorder has */
  int wait_status;
} Recorder;

static void
stop_sources (Recorder *self)
{
  if (self->ring != NULL)
    self->ring->channel->closed = TRUE;
  g_clear_pointer (&self->poll.messages, strata_messages_free);
  g_clear_pointer (&self->poll.own_files, strata_thread_files_free);
  g_clear_pointer (&self->perf_events, strata_perf_events_free);
}

static void
recorder_clear (Recorder *self)
{
  stop_sources (self);
  g_clear_pointer (&self->poll.stops, strata_stops_free);
  g_clear_pointer (&self->session, strata_session_free);
  g_clear_pointer (&self->ring, strata_ring_free);
  g_clear_pointer (&self->stand_in, strata_stand_in_free);
  g_free (self->library);
  g_free (self->path);
  g_free (self->job_path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Recorder, recorder_clear)

static char *
make_folder (Recorder *self, GError **error)
{
  const StrataRecordOptions *options = self->options;
  g_autofree char *attached_name = g_strdup_printf ("pid-%d", options->pid);

  if (options->command == NULL || !strata_find_rank (environ, &self->rank))
    return strata_make_recording_folder (options->output,
                                         options->command != NULL ? options->command[0] : attached_name, error);

  g_autofree char *job = strata_describe_own_job (&self->rank);
  return strata_make_rank_folder (options->output, options->command[0], job, self->rank.rank, &self->job_path,
                                  &self->has_made_job, error);
}

static const char *
get_whole_path (const Recorder *self)
{
  return self->job_path != NULL ? self->job_path : self->path;
}

static gboolean
open_recording (Recorder *self, GError **error)
{
  const StrataRecordOptions *options = self->options;

  if (options->command != NULL && options->preload && STRATA_HAS_PRELOAD
      && (self->library = strata_launch_find_library (options->heap, error)) == NULL)
    return FALSE;
  self->ring = strata_ring_new (error);
  if (self->ring != NULL)
    self->path = make_folder (self, error);
  if (self->path == NULL || (self->writer = strata_writer_new (self->path, error)) == NULL)
    return FALSE;
  self->archive = strata_archive_new (get_whole_path (self), options->archiving);
  self->session = strata_session_new (options, self->writer, self->ring, self->archive);
  self->session->library = self->library;
  self->ring->channel->trace_io = options->io;
  return TRUE;
}

static void
remove_recording (Recorder *self)
{
  static const char *const names[] = { STRATA_OBSERVATIONS_FILE, STRATA_DEFINITIONS_FILE, STRATA_ARCHIVE_FOLDER };

  if (self->writer != NULL)
    {
      strata_writer_finish (self->writer, 0, NULL);
      strata_archive_finish (self->archive, NULL);
    }
  for (guint i = 0; i < G_N_ELEMENTS (names) && self->path != NULL; i++)
    {
      g_autofree char *path = g_build_filename (self->path, names[i], NULL);

      g_remove (path);
    }
  if (self->job_path != NULL)
    strata_give_up_rank_folder (self->job_path, self->rank.rank, self->rank.n_ranks);
  else if (self->path != NULL)
    g_remove (self->path);
}

static void
open_perf_events (Recorder *self, int tid)
{
  if (self->options->perf_events && (self->perf_events = strata_perf_events_open (self->session, tid)) == NULL)
    self->perf_error = errno;
}

static gboolean
start_command (Recorder *self, const StrataInheritance *inheritance, GError **error)
{
  const StrataRecordOptions *options = self->options;
  g_autofree char *command = g_strjoinv (" ", options->command);
  StrataSession *session = self->session;

  /* Under Yama, only an ancestor may look at a process's stack. */
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  self->poll.own_files = strata_thread_files_new (getpid (), getpid ());
  open_perf_events (self, 0);
  if (options->faults && self->perf_events == NULL)
    options->show_message (_ ("Page faults will not be recorded, because the kernel does not allow perf events (see "
                              "kernel.perf_event_paranoid)."));
  self->ring->channel->read_cpu_clock = self->perf_events == NULL;
  session->start = strata_clock_now ();
  self->pid = strata_launch (options->command, options->variables, self->library, self->ring->id, inheritance, error);
  if (self->pid == 0)
    return FALSE;
  strata_stand_in_set_command (self->stand_in, self->pid);

  StrataImage *image =
      strata_image_new (session, STRATA_ORIGIN_FOUND, self->pid, getpid (), NULL, command, session->start);
  image->awaits_exec = self->perf_events != NULL;
  strata_task_new (image, self->pid, NULL, session->start, FALSE);
  return TRUE;
}

static void
attach_perf_events (Recorder *self)
{
  g_autoptr (GList) tasks = g_hash_table_get_values (self->session->tasks);

  for (GList *link = tasks; link != NULL; link = link->next)
    {
      StrataTask *task = link->data;
      gboolean is_first = self->perf_events == NULL;

      if (is_first)
        open_perf_events (self, task->tid);
      if (self->perf_events != NULL && (is_first || strata_perf_events_add_thread (self->perf_events, task->tid)))
        strata_task_set_perf_events (task, TRUE, strata_clock_now ());
    }
  /* The kernel reports only the mappings that are made from now on. */
  for (guint i = 0; i < self->session->images->len; i++)
    strata_image_read_maps (self->session->images->pdata[i]);
}

static gboolean
start_attached (Recorder *self, GError **error)
{
  g_autofree char *status = strata_proc_read (self->options->pid, "status", NULL);

  self->session->start = strata_clock_now ();
  self->pid = status != NULL ? (int) strata_proc_value (status, "Tgid:") : 0;
  if (self->pid == 0 || !strata_poll_attach (self->session, self->pid))
    {
      g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOENT, _ ("There is no running process %d."), self->options->pid);
      return FALSE;
    }
  attach_perf_events (self);
  return TRUE;
}

/* The scheduler lets a thread with short time slices in at once, which a tick at a random moment depends on. */
static void
ask_for_prompt_wakeups (void)
{
  struct
  {
    guint32 size, policy;
    guint64 flags;
    gint32 nice;
    guint32 priority;
    guint64 runtime, deadline, period;
  } attributes = { 0 };

  prctl (PR_SET_TIMERSLACK, 1);
  if (syscall (SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0 || attributes.policy != SCHED_OTHER)
    return;
  attributes.runtime = SHORTEST_TIME_SLICE;
  syscall (SYS_sched_setattr, 0, &attributes, 0);
}

static void
start_sources (Recorder *self)
{
  const StrataRecordOptions *options = self->options;
  gboolean has_perf_events = self->perf_events != NULL;

  self->poll.session = self->session;
  self->poll.stops = strata_stops_new (self->session);
  self->poll.messages = strata_messages_new (self->session, self->perf_events, self->poll.stops);
  self->poll.ticks_in_kernel = has_perf_events && strata_perf_events_tick_in_kernel (self->perf_events);
  ask_for_prompt_wakeups ();
  strata_write_run (self->writer,
                    (StrataRunRow){ .time = self->session->start,
                                    .flags = (options->command == NULL ? STRATA_RUN_ATTACHED : 0)
                                             | (self->library != NULL ? STRATA_RUN_PRELOADS | STRATA_RUN_WAKES : 0)
                                             | (options->io ? STRATA_RUN_IO : 0) | (options->heap ? STRATA_RUN_HEAP : 0)
                                             | (options->faults ? STRATA_RUN_FAULTS : 0)
                                             | (options->perf_events ? 0 : STRATA_RUN_NO_PERF_EVENTS)
                                             | (has_perf_events ? STRATA_RUN_PERF_EVENTS : 0)
                                             | (self->poll.ticks_in_kernel ? STRATA_RUN_KERNEL_TICKS : 0),
                                    .perf_error = has_perf_events ? 0 : self->perf_error,
                                    .tick_rate = STRATA_TICK_RATE,
                                    .fault_period = STRATA_FAULT_PERIOD,
                                    .clock_offset = self->ring->channel->namespaces.clock_offset });
  strata_writer_sync (self->writer);
}

static void
note_child_end (Recorder *self, const siginfo_t *info, int wait_status)
{
  StrataImage *image;

  /* A zombie still has its counters. */
  strata_messages_read (self->poll.messages);
  if (strata_session_find_image (self->session, info->si_pid) != NULL)
    strata_poll_run (&self->poll);
  image = g_hash_table_lookup (self->session->latest_images, GINT_TO_POINTER (info->si_pid));
  if (image != NULL)
    strata_image_note (image, STRATA_NOTE_EXIT, strata_clock_now (), wait_status, NULL);
}

/* Collects the command, and the descendants whose parents have ended, also after the recording has. */
static void
collect_children (Recorder *self)
{
  for (;;)
    {
      siginfo_t info = { 0 };

      self->has_children = waitid (P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
      if (info.si_pid == 0)
        return;
      if (strata_stops_is_tracing (self->poll.stops, info.si_pid))
        strata_stops_serve (self->poll.stops);
      /* It has asked its parent to debug it, and that is the recorder. */
      else if (info.si_code == CLD_TRAPPED)
        ptrace (PTRACE_DETACH, info.si_pid, NULL,
                (void *) (long) (info.si_status != SIGTRAP ? info.si_status & 0x7f : 0));
      else
        {
          int wait_status = info.si_code == CLD_EXITED ? W_EXITCODE (info.si_status, 0) : info.si_status;

          if (self->poll.messages != NULL)
            note_child_end (self, &info, wait_status);
          if (info.si_pid == self->pid && self->stand_in != NULL)
            {
              self->has_ended = TRUE;
              self->wait_status = wait_status;
              strata_stand_in_set_command (self->stand_in, 0);
            }
          waitpid (info.si_pid, NULL, __WALL);
        }
    }
}

/* When attached, the recorder takes its signals itself. It must not be suspended while it holds a thread. */
static gboolean
is_asked_to_detach (Recorder *self)
{
  static const int numbers[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGTSTP };
  sigset_t wanted;
  int number;

  sigemptyset (&wanted);
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    sigaddset (&wanted, numbers[i]);
  number = sigtimedwait (&wanted, NULL, &(struct timespec){ 0 });
  if (number != SIGTSTP)
    return number > 0;
  strata_stops_release (self->poll.stops);
  raise (SIGSTOP);
  return FALSE;
}

static gboolean
is_over (Recorder *self)
{
  const StrataRecordOptions *options = self->options;
  gboolean is_end_wanted, has_ended, has_descendants;

  collect_children (self);
  is_end_wanted = self->stand_in != NULL
                      ? strata_stand_in_serve (self->stand_in) || strata_stand_in_is_gone (self->stand_in)
                      : is_asked_to_detach (self);
  has_ended = self->stand_in != NULL ? self->has_ended : strata_session_find_image (self->session, self->pid) == NULL;
  has_descendants = self->stand_in != NULL ? self->has_children : g_hash_table_size (self->session->live_images) > 0;
  return is_end_wanted || (has_ended && !(options->follow && has_descendants))
         || strata_writer_get_error (self->writer) != NULL
         || (options->duration > 0 && strata_clock_now () - self->session->start >= options->duration);
}

static void
note (Recorder *self, StrataNoteCode code, gint64 time, gint64 number, const char *text)
{
  strata_writer_add_note (self->writer, (StrataNoteRow){ code, time, 0, number }, text);
}

static void
flush (Recorder *self, gint64 polled_at)
{
  guint64 n_lost = self->ring->channel->lost;

  if (n_lost > 0)
    {
      gint64 since = __atomic_exchange_n (&self->ring->channel->lost_since, 0, __ATOMIC_RELAXED);

      strata_writer_add_note (
          self->writer, (StrataNoteRow){ STRATA_NOTE_EVENTS_LOST, strata_clock_now (), 0, (gint64) n_lost, since },
          NULL);
    }
  note (self, STRATA_NOTE_POLLED, polled_at, 0, NULL);
  strata_writer_flush (self->writer);
}

/* Returns when the next poll is due. */
static gint64
poll_threads (Recorder *self)
{
  gint64 start = strata_clock_now (), used = strata_clock_read (CLOCK_THREAD_CPUTIME_ID);

  strata_poll_run (&self->poll);
  used = strata_clock_read (CLOCK_THREAD_CPUTIME_ID) - used;
  /* The jitter keeps polls from falling into step with the program. */
  return start + MAX (POLL_PERIOD, used * POLL_SHARE) + g_random_int_range (-POLL_PERIOD / 10, POLL_PERIOD / 10);
}

static void
watch (Recorder *self)
{
  gint64 next_poll = 0, next_flush = 0;

  for (gboolean has_news = TRUE;;)
    {
      gint64 now, next_round;

      strata_stops_serve (self->poll.stops);
      strata_messages_read (self->poll.messages);
      next_round = strata_stops_run (self->poll.stops);
      now = strata_clock_now ();
      if (now >= next_poll)
        {
          has_news = TRUE;
          next_poll = poll_threads (self);
          if (now >= next_flush)
            {
              flush (self, now);
              next_flush = now + FLUSH_PERIOD;
            }
        }
      if ((strata_stops_take_child_signal () || has_news) && is_over (self))
        return;
      has_news = FALSE;
      if (self->perf_events != NULL && strata_perf_events_are_hurried (self->perf_events))
        next_round = MIN (next_round, now + HURRIED_PERIOD);
      strata_ring_wait (self->ring, MIN (next_poll, next_round), &strata_has_child_signal);
    }
}

static void
note_total_cpu (Recorder *self, gint64 now)
{
  struct rusage usage = { 0 };

  getrusage (RUSAGE_CHILDREN, &usage);
  note (self, STRATA_NOTE_RUN_CPU, now, strata_rusage_get_cpu (&usage), NULL);
}

static gboolean
finish (Recorder *self, GError **error)
{
  const GError *failure = strata_writer_get_error (self->writer);
  g_autoptr (GError) archive_error = NULL;
  g_autoptr (GList) left = NULL;
  gint64 now;

  strata_stops_release (self->poll.stops);
  now = strata_clock_now ();
  strata_poll_run (&self->poll);
  self->ring->channel->closed = TRUE;
  strata_messages_read (self->poll.messages);
  stop_sources (self);
  flush (self, now);
  /* Whoever killed it wants it gone at once. */
  if (self->stand_in != NULL && strata_stand_in_is_gone (self->stand_in))
    {
      strata_writer_finish (self->writer, 0, NULL);
      _exit (EXIT_FAILURE);
    }

  if (self->has_ended)
    strata_report_survivors (self->session, now);
  left = g_hash_table_get_values (self->session->live_images);
  for (GList *link = left; link != NULL; link = link->next)
    {
      StrataImage *image = link->data;

      strata_image_note (image, STRATA_NOTE_CPU_SO_FAR, now, strata_proc_get_cpu_time (image->pid), NULL);
      strata_image_end (image);
    }
  strata_report_gaps (self->session);
  note_total_cpu (self, now);
  if (failure != NULL)
    note (self, STRATA_NOTE_STOPPED_EARLY, now, 0, NULL);
  strata_writer_flush (self->writer);
  strata_archive_finish (self->archive, &archive_error);
  if (!strata_writer_finish (self->writer, strata_clock_now (), error))
    return FALSE;
  if (archive_error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&archive_error));
  return FALSE;
}

static void
wait_for_command (Recorder *self)
{
  while (self->stand_in != NULL)
    {
      strata_stops_take_child_signal ();
      collect_children (self);
      strata_stand_in_serve (self->stand_in);
      if (self->has_ended || strata_stand_in_is_gone (self->stand_in))
        return;
      strata_ring_wait (self->ring, strata_clock_now () + 10L * FLUSH_PERIOD, &strata_has_child_signal);
    }
}

gboolean
strata_record (const StrataRecordOptions *options, StrataRecordResult *result, GError **error)
{
  g_auto (Recorder) self = { options };
  g_autoptr (GError) failure = NULL;
  StrataInheritance inheritance;

  *result = (StrataRecordResult){ NULL };
  if (!strata_check_kernel (error))
    return FALSE;
  strata_inheritance_take (&inheritance);
  if (options->command != NULL)
    self.stand_in = strata_stand_in_split (options->started_fd, &result->wait_status, &failure);
  if (options->command == NULL || self.stand_in != NULL)
    {
      if (!open_recording (&self, error)
          || !(options->command != NULL ? start_command (&self, &inheritance, error) : start_attached (&self, error)))
        {
          remove_recording (&self);
          return FALSE;
        }
      start_sources (&self);
      /* One rank speaks for the job. */
      result->path = self.job_path == NULL || self.has_made_job ? g_strdup (get_whole_path (&self)) : NULL;
      if (options->started != NULL)
        options->started (get_whole_path (&self));
      watch (&self);
      /* The user should learn of a full disk now, not when the command has ended. */
      if (!finish (&self, &failure) && self.stand_in != NULL && !self.has_ended)
        {
          g_autofree char *message = g_strdup_printf (_ ("%s The command goes on."), failure->message);

          options->show_message (message);
        }
      wait_for_command (&self);
      result->wait_status = self.wait_status;
    }
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}
