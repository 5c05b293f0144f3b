#include "record/sources/stops.h"

#include "record/channel/proc-text.h"
#include "record/sources/call-repair.h"
#include "record/sources/obstacles.h"
#include "record/sources/skid.h"
#include "record/tracking/code-map.h"
#include "record/tracking/unwinder.h"

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

/* The mean time between rounds, with a CPU to spare. If the recorder has to take one of the program's, it grows
 * with the number of running threads, which then give as many ticks between them. */
#define SHORTEST_PERIOD 3000000
#define MOST_CROWDING 2
#define PERIOD_WHEN_UNNEEDED 70000000
/* With very many threads, rounds are spaced out to take no more than one part in this of a CPU. */
#define ROUND_SHARE 8
#define MAX_STOPS 64
#define SPIN_NS 60000
/* A thread counts as running at a moment if it lost its CPU at most this much earlier. */
#define PREEMPTION_SLACK 50000
/* A round that the scheduler has put off finds the thread where its turn ended, which is not a random place. */
#define MAX_LATENESS 300000
/* A fork that the library has not announced is mostly about to exec, or to ask for a debugger. */
#define QUIET_CPU_AFTER_FORK 10000000
/* A thread that runs this long in a call that only waits is in a signal handler. */
#define LONGEST_WAIT_CPU 200000
#define RELEASE_PATIENCE 1000000000
#define SYSCALL_STOP (SIGTRAP | 0x80)

typedef enum
{
  INTERRUPTED,
  ENTERING_CALL, /* to complete a transfer */
  IN_CALL,
} Phase;

typedef struct
{
  int tid;
  int pid;
  guint32 task;
  Phase phase;
  GArray *times; /* the moments at which it was found running, and whose stack is not known yet */
  StrataTickRow tick;
  StrataCallRest *rest;
  StrataSkid skid;
  /* If it was waiting for the recorder's CPU, it is known only afterwards whether the recorder had displaced it. */
  gboolean was_queued;
  gint64 due;
  StrataCounters before;
  gint64 own_queued;
} Stop;

struct _StrataStops
{
  StrataSession *session;
  StrataThreadFiles *own_files;
  gboolean is_possible;
  gboolean is_releasing;
  int n_seccomp_filters;
  gint64 due;
  double crowding; /* the running threads of recent rounds, or 0 for a round that displaced none */
  double round_cost;
  Stop stops[MAX_STOPS]; /* a tid of 0 marks a free one */
  guint n_stops;
  StrataRemoteStack stack;
  struct sigaction old_action;
};

volatile int strata_stops_are_due;
volatile int strata_has_child_signal;
static StrataStops *volatile active;

/* An exec waits until the tracer has collected the process's other threads, and meanwhile makes the tracer wait if it
 * tries to stop one. So they are collected here. */
static void
handle_child (int number)
{
  int saved_errno = errno;

  for (guint i = 0; i < MAX_STOPS; i++)
    {
      const volatile Stop *stop = &active->stops[i];
      siginfo_t info = { 0 };

      if (stop->tid != 0 && stop->tid != stop->pid
          && waitid (P_PID, stop->tid, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0 && info.si_pid != 0
          && info.si_code != CLD_TRAPPED)
        waitpid (stop->tid, NULL, WNOHANG | __WALL);
    }
  strata_stops_are_due = strata_has_child_signal = TRUE;
  strata_ring_interrupt (active->session->ring);
  errno = saved_errno;
}

gboolean
strata_stops_take_child_signal (void)
{
  return __atomic_exchange_n (&strata_has_child_signal, FALSE, __ATOMIC_SEQ_CST);
}

/* Before Linux 5.7, reading /proc during an exec can deadlock a tracer. */
static gboolean
is_kernel_new_enough (void)
{
  struct utsname system;

  return uname (&system) == 0 && strverscmp (system.release, "5.7") >= 0;
}

StrataStops *
strata_stops_new (StrataSession *session)
{
  StrataStops *self = g_new0 (StrataStops, 1);
  sigset_t child;

  g_assert (active == NULL);
  self->session = session;
  self->own_files = strata_thread_files_new (getpid (), gettid ());
  self->is_possible = STRATA_KNOWS_REGISTERS && is_kernel_new_enough ();
  self->n_seccomp_filters = strata_thread_files_check_running (self->own_files).n_seccomp_filters;
  active = self;
  sigaction (SIGCHLD, &(struct sigaction){ .sa_handler = handle_child, .sa_flags = SA_RESTART }, &self->old_action);
  sigemptyset (&child);
  sigaddset (&child, SIGCHLD);
  pthread_sigmask (SIG_UNBLOCK, &child, NULL);
  return self;
}

static StrataTask *
find_task (const StrataStops *self, const Stop *stop)
{
  StrataTask *task = strata_session_find_task (self->session, stop->tid);

  return task != NULL && task->id == stop->task ? task : NULL;
}

static void
forget (StrataStops *self, Stop *stop)
{
  StrataTask *task = find_task (self, stop);

  if (task != NULL)
    task->is_being_stopped = FALSE;
  if (task != NULL && task->slot != NULL)
    task->slot->stop_wanted = FALSE;
  g_clear_pointer (&stop->rest, strata_call_rest_free);
  g_clear_pointer (&stop->times, g_array_unref);
  stop->tid = 0;
  self->n_stops--;
  __atomic_store_n (&self->session->ring->channel->last_stop_end, strata_clock_now (), __ATOMIC_SEQ_CST);
  __atomic_sub_fetch (&self->session->ring->channel->n_stops, 1, __ATOMIC_SEQ_CST);
}

/* If it has been killed meanwhile, it stays traced until it has been collected. */
static void
detach (StrataStops *self, Stop *stop, int signal)
{
  g_clear_pointer (&stop->rest, strata_call_rest_finish);
  if (ptrace (PTRACE_DETACH, stop->tid, NULL, (void *) (long) signal) == 0)
    forget (self, stop);
}

static void
write_ticks (StrataStops *self, Stop *stop)
{
  for (guint i = 0; i < stop->times->len; i++)
    {
      stop->tick.time = g_array_index (stop->times, gint64, i);
      *(StrataTickRow *) strata_writer_add_row (self->session->writer, STRATA_BLOCK_TICK) = stop->tick;
    }
  g_array_set_size (stop->times, 0);
}

static gboolean
was_running_when_due (StrataStops *self, const Stop *stop, const StrataReadingRow *now)
{
  StrataCounters own = { 0 };

  if (!stop->was_queued)
    return TRUE;
  strata_thread_files_read_times (self->own_files, &own);
  return now->time - (own.queued - stop->own_queued) - (now->counters.queued - stop->before.queued)
             - (now->counters.cpu - stop->before.cpu)
         >= stop->due - PREEMPTION_SLACK;
}

static void
take_tick (StrataStops *self, Stop *stop, StrataTask *task, const StrataStoppedThread *thread)
{
  StrataReadingRow reading = { .time = strata_clock_now (), .seen = STRATA_SEEN_AT_STOP, .core = task->last.core };
  StrataUnwound unwound;

  /* Reading the registers has waited until it was off its CPU, so these are exact. */
  reading.counters = task->last.counters;
  if (!strata_thread_files_read_times (task->files, &reading.counters))
    return;
  task->n_stops++;
  strata_task_write_reading (task, &reading);
  if (!was_running_when_due (self, stop, &reading))
    g_array_remove_index (stop->times, 0);
  if (stop->times->len == 0 && stop->rest == NULL)
    return;
  strata_remote_stack_init (&self->stack, stop->tid, thread->registers.sp);
  unwound = strata_image_unwind (task->image, &thread->registers, &self->stack.memory, FALSE);
  stop->tick = (StrataTickRow){ task->id, 0, unwound.stack, reading.core,
                                unwound.flags | STRATA_TICK_AT_STOP | (thread->call >= 0 ? STRATA_TICK_IN_KERNEL : 0) };
  if (!strata_skid_correct_tick (&stop->skid, task, &stop->tick, reading.time))
    g_array_set_size (stop->times, 0);
  write_ticks (self, stop);
}

/* A traced thread is interrupted even by signals that it ignores. */
static gboolean
is_ignored (int tid, int signal)
{
  g_autofree char *status = strata_proc_read (tid, "status", NULL);
  guint64 bit = G_GUINT64_CONSTANT (1) << (signal - 1);

  return status != NULL
         && ((strtoull (strata_proc_find (status, "SigIgn:"), NULL, 16) & bit)
             || (!(strtoull (strata_proc_find (status, "SigCgt:"), NULL, 16) & bit)
                 && (signal == SIGCHLD || signal == SIGWINCH || signal == SIGURG || signal == SIGCONT)));
}

static void
resume_to_call (Stop *stop, Phase phase)
{
  if (phase == ENTERING_CALL)
    strata_call_rest_prepare (stop->rest);
  stop->phase = phase;
  ptrace (PTRACE_SYSCALL, stop->tid, NULL, NULL);
}

/* @status has the signal in its lowest byte, and ptrace's event above that. */
static void
handle_stop (StrataStops *self, Stop *stop, int status)
{
  gboolean is_event = status >> 8 != 0, is_own = status == (PTRACE_EVENT_STOP << 8 | SIGTRAP);
  int signal = is_event || status == SYSCALL_STOP ? 0 : status;
  gboolean is_harmless = is_own || (signal != 0 && is_ignored (stop->tid, signal));
  StrataTask *task = find_task (self, stop);
  StrataStoppedThread thread;

  if (stop->phase == INTERRUPTED && strata_stopped_thread_read (&thread, stop->tid))
    {
      /* A real signal would have had the same effect on the call. */
      stop->rest = is_harmless ? strata_call_repair (&thread) : NULL;
      if (task != NULL && thread.call != SYS_execve && thread.call != SYS_execveat)
        take_tick (self, stop, task, &thread);
      if (task != NULL && task->slot != NULL)
        task->slot->stop_wanted = FALSE;
    }
  else if (task != NULL)
    task->n_stops++;

  if (stop->rest != NULL && status == SYSCALL_STOP && stop->phase == ENTERING_CALL)
    resume_to_call (stop, IN_CALL);
  else if (stop->rest != NULL && (status == SYSCALL_STOP ? strata_call_rest_advance (stop->rest) : is_harmless)
           && !self->is_releasing)
    resume_to_call (stop, ENTERING_CALL);
  else
    detach (self, stop, signal);
}

/* Returns FALSE if there is nothing to do yet. */
static gboolean
serve (StrataStops *self, Stop *stop)
{
  const int flags = WEXITED | WSTOPPED | WNOHANG | WNOWAIT | __WALL;
  siginfo_t info = { 0 };

  /* A thread that makes an exec takes the id of the main thread. */
  if (waitid (P_PID, stop->tid, &info, flags) != 0)
    {
      if (!strata_stops_is_tracing (self, stop->pid) && waitid (P_PID, stop->pid, &info, flags) == 0
          && info.si_code == CLD_TRAPPED)
        ptrace (PTRACE_DETACH, stop->pid, NULL, NULL);
      forget (self, stop);
    }
  else if (info.si_pid == 0 || info.si_code == CLD_STOPPED)
    return FALSE;
  else if (info.si_code == CLD_TRAPPED)
    handle_stop (self, stop, info.si_status);
  else
    {
      g_autofree char *status = strata_proc_read (stop->tid, "status", NULL);

      /* Collecting it passes it on to its parent. The recorder's own children are left for the recorder. */
      if (status == NULL || stop->tid != stop->pid || strata_proc_value (status, "PPid:") != getpid ())
        waitpid (stop->tid, NULL, WNOHANG | __WALL);
      forget (self, stop);
    }
  return TRUE;
}

void
strata_stops_serve (StrataStops *self)
{
  strata_stops_are_due = FALSE;
  for (guint i = 0; i < MAX_STOPS && self->n_stops > 0; i++)
    if (self->stops[i].tid != 0)
      serve (self, &self->stops[i]);
}

static Stop *
find_stop (const StrataStops *self, int tid)
{
  for (guint i = 0; i < MAX_STOPS; i++)
    if (self->stops[i].tid == tid)
      return (Stop *) &self->stops[i];
  return NULL;
}

gboolean
strata_stops_is_tracing (const StrataStops *self, int tid)
{
  return find_stop (self, tid) != NULL;
}

/* A thread that has perf events keeps the ticks that they give. */
static void
give_up_on (StrataTask *task, StrataObstacle obstacle)
{
  StrataImage *image = task->image;

  task->refuses_stops = task->has_perf_events;
  if (task->has_perf_events)
    return;
  image->unsampled = obstacle;
  strata_image_note (image, STRATA_NOTE_UNSAMPLED, strata_clock_now (), obstacle, NULL);
}

static StrataObstacle
find_obstacle (const StrataStops *self, StrataImage *image, const StrataRunCheck *check)
{
  if (!self->is_possible)
    return STRATA_OBSTACLE_MACHINE;
  if (check->tracer != 0)
    return STRATA_OBSTACLE_DEBUGGER;
  /* The filter may forbid the call that resumes a sleep. */
  if (check->n_seccomp_filters > self->n_seccomp_filters)
    return STRATA_OBSTACLE_SECCOMP;
  if (image->code->len == 0)
    strata_image_read_maps (image);
  if (image->traits & STRATA_TRAIT_32_BIT)
    return STRATA_OBSTACLE_32_BIT;
  return image->traits & STRATA_TRAIT_LEAK_SANITIZER ? STRATA_OBSTACLE_LEAK_SANITIZER : STRATA_OBSTACLE_UNKNOWN;
}

/* Returns FALSE if the thread or a debugger has asked not to be disturbed. */
static gboolean
announce_stop (StrataChannel *channel, StrataTask *task)
{
  volatile StrataThreadSlot *slot = task->slot;

  __atomic_add_fetch (&channel->n_stops, 1, __ATOMIC_SEQ_CST);
  if (slot != NULL)
    __atomic_store_n (&slot->stop_wanted, TRUE, __ATOMIC_SEQ_CST);
  return strata_clock_now () > __atomic_load_n (&channel->no_stops_until, __ATOMIC_SEQ_CST)
         && (slot == NULL || !__atomic_load_n (&slot->is_guarded, __ATOMIC_SEQ_CST)
             || slot->call_start == task->abandoned_call);
}

static void
request_stop (StrataStops *self, StrataTask *task, const StrataRunCheck *check, gint64 now, guint32 n_brief_calls)
{
  Stop *stop = find_stop (self, 0);
  StrataCounters own = { 0 };

  if (stop == NULL)
    return;
  if (check->running == STRATA_RUNNING_QUEUED)
    strata_thread_files_read_times (self->own_files, &own);
  *stop = (Stop){ 0,
                  task->image->pid,
                  task->id,
                  INTERRUPTED,
                  g_array_new (FALSE, FALSE, sizeof (gint64)),
                  .skid = { now, n_brief_calls },
                  .was_queued = check->running == STRATA_RUNNING_QUEUED,
                  .due = self->due,
                  .before = check->counters,
                  .own_queued = own.queued };
  g_array_append_vals (stop->times, stop->was_queued ? &self->due : &now, 1);
  g_atomic_int_set (&stop->tid, task->tid);
  self->n_stops++;
  if (!announce_stop (self->session->ring->channel, task))
    {
      if (strata_skid_replace_tick (&stop->skid, task, &stop->tick, now))
        write_ticks (self, stop);
      forget (self, stop);
      return;
    }
  if (ptrace (PTRACE_SEIZE, task->tid, NULL, (void *) PTRACE_O_TRACESYSGOOD) != 0)
    {
      StrataObstacle obstacle = errno != ESRCH ? strata_find_obstacle_to_ptrace (task) : STRATA_OBSTACLE_UNKNOWN;

      if (obstacle != STRATA_OBSTACLE_UNKNOWN)
        give_up_on (task, obstacle);
      forget (self, stop);
      return;
    }
  stop->skid.interrupted_at = strata_clock_now ();
  ptrace (PTRACE_INTERRUPT, task->tid, NULL, NULL);
  task->is_being_stopped = TRUE;
  /* Going to sleep and being woken would keep the thread stopped twice as long. */
  for (gint64 until = strata_clock_now () + SPIN_NS;
       !stop->was_queued && !serve (self, stop) && strata_clock_now () < until;)
    ;
}

/* A wrapped call has its own stack. */
static gboolean
is_in_wrapped_call (const StrataTask *task, const StrataThreadSlot *slot, gint64 now)
{
  gint64 age = now - slot->call_start;

  if (slot->call_start == 0 || slot->call_start == task->abandoned_call)
    return FALSE;
  return slot->is_guarded || !slot->only_waits || (age >= STRATA_SHORTEST_WAIT && age < LONGEST_WAIT_CPU);
}

static gboolean
wants_stops (const StrataTask *task)
{
  const StrataImage *image = task->image;

  return (!task->has_perf_events || (task->needs_stops && !task->refuses_stops)) && task->perf_end == 0
         && image->unsampled == STRATA_OBSTACLE_UNKNOWN && !image->awaits_exec
         && (image->origin != STRATA_ORIGIN_FORK || image->is_announced
             || task->last.counters.cpu >= QUIET_CPU_AFTER_FORK);
}

/* Returns QUEUED if the recorder may have displaced the thread. */
static StrataRunning
sample_task (StrataStops *self, StrataTask *task, gboolean is_late)
{
  /* A second look would tend to come just after a write, and so not at a random moment. */
  StrataThreadSlot slot = task->slot != NULL ? *task->slot : (StrataThreadSlot){ 0 };
  gint64 now = strata_clock_now ();
  StrataObstacle obstacle;
  StrataRunCheck check;

  if (!wants_stops (task) || is_in_wrapped_call (task, &slot, now))
    return STRATA_RUNNING_NO;
  check = strata_thread_files_check_running (task->files);
  if (check.running == STRATA_RUNNING_NO || (check.running == STRATA_RUNNING_QUEUED && check.core != sched_getcpu ()))
    return STRATA_RUNNING_NO;
  if (task->is_being_stopped)
    {
      Stop *stop = find_stop (self, task->tid);

      /* It is still in the system call that it will stop after. */
      if (check.running == STRATA_RUNNING_YES)
        g_array_append_val (stop->times, now);
      if (stop->phase != INTERRUPTED)
        write_ticks (self, stop);
    }
  else if ((obstacle = find_obstacle (self, task->image, &check)) != STRATA_OBSTACLE_UNKNOWN)
    give_up_on (task, obstacle);
  else if (check.running == STRATA_RUNNING_YES || !is_late)
    request_stop (self, task, &check, now, slot.n_brief_calls);
  return check.running;
}

gint64
strata_stops_run (StrataStops *self)
{
  gint64 now = strata_clock_now (), used;
  gboolean is_crowded = FALSE, is_needed = FALSE;
  int n_running = 0;
  GHashTableIter iter;
  gpointer task;

  if (self->session->has_new_need_for_stops)
    self->due = MIN (self->due, now);
  self->session->has_new_need_for_stops = FALSE;
  if (now < self->due)
    return self->due;
  used = strata_clock_read (CLOCK_THREAD_CPUTIME_ID);
  g_hash_table_iter_init (&iter, self->session->tasks);
  while (g_hash_table_iter_next (&iter, NULL, &task))
    {
      StrataRunning running = sample_task (self, task, now - self->due > MAX_LATENESS);

      is_needed |= !((StrataTask *) task)->has_perf_events || ((StrataTask *) task)->needs_stops;
      is_crowded |= running == STRATA_RUNNING_QUEUED;
      n_running += running != STRATA_RUNNING_NO;
    }
  used = strata_clock_read (CLOCK_THREAD_CPUTIME_ID) - used;
  self->crowding += ((is_crowded ? MIN (n_running, MOST_CROWDING) : 0) - self->crowding) / 32;
  self->round_cost += ((double) MIN (used, 100 * self->round_cost + SPIN_NS) - self->round_cost) / 128;

  /* Intervals without memory cannot keep step with the program, even though each stop shifts its turns. */
  double period = SHORTEST_PERIOD * (1 + pow (self->crowding, 3) / 2);
  period = is_needed ? MAX (period, ROUND_SHARE * self->round_cost) : PERIOD_WHEN_UNNEEDED;
  self->due = strata_clock_now () + (gint64) (-period * log (1 - g_random_double ()));
  return self->due;
}

void
strata_stops_release (StrataStops *self)
{
  gint64 start = strata_clock_now ();

  /* A transfer that is being completed gets a while. After that it is left short, as a signal would leave it. */
  while (self->n_stops > 0 && strata_clock_now () - start < 2L * RELEASE_PATIENCE)
    {
      for (guint i = 0; i < MAX_STOPS && strata_clock_now () - start > RELEASE_PATIENCE; i++)
        if (self->stops[i].tid != 0 && self->stops[i].phase == IN_CALL)
          {
            self->is_releasing = TRUE;
            ptrace (PTRACE_INTERRUPT, self->stops[i].tid, NULL, NULL);
          }
      strata_stops_serve (self);
      g_usleep (self->n_stops > 0 ? 200 : 0);
    }
  self->is_releasing = FALSE;
}

void
strata_stops_free (StrataStops *self)
{
  strata_stops_release (self);
  sigaction (SIGCHLD, &self->old_action, NULL);
  active = NULL;
  for (guint i = 0; i < MAX_STOPS; i++)
    if (self->stops[i].tid != 0)
      forget (self, &self->stops[i]);
  strata_thread_files_free (self->own_files);
  g_free (self);
}
