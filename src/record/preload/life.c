/* The beginnings and ends of processes, and what is said of each thread. Reporting them lets the recorder account for
 * those that are too brief for it to see in /proc. */
#include "record/preload/preload.h"

#include "record/proc-text.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>

#define MAX_MAIN_STACK (1ul << 30)

extern void *__libc_stack_end;

StrataChannel *channel;
Process *process;
__thread Thread self __attribute__ ((tls_model ("initial-exec")));

static bool has_started;

static size_t
read_file (const char *path, char *text, size_t size)
{
  long fd = syscall (SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  long length = fd >= 0 ? syscall (SYS_read, fd, text, size - 1) : 0;

  if (fd >= 0)
    syscall (SYS_close, fd);
  length = length > 0 ? length : 0;
  text[length] = '\0';
  return length;
}

static void
read_counters (StrataLifeMessage *body)
{
  StrataCounters *counters = &body->counters;
  struct rusage usage = { 0 };
  char text[256];

  body->own_bytes += (int64_t) read_file ("/proc/thread-self/io", text, sizeof text);
  strata_proc_parse_io (text, counters);
  body->own_bytes += (int64_t) read_file ("/proc/thread-self/schedstat", text, sizeof text);
  strata_proc_parse_schedstat (text, counters);
  counters->cpu = strata_clock_read (CLOCK_THREAD_CPUTIME_ID);
  getrusage (RUSAGE_THREAD, &usage);
  counters->user = usage.ru_utime.tv_sec * 1000000000 + usage.ru_utime.tv_usec * 1000;
  counters->system = usage.ru_stime.tv_sec * 1000000000 + usage.ru_stime.tv_usec * 1000;
  counters->minor_faults = usage.ru_minflt;
  counters->major_faults = usage.ru_majflt;
  counters->voluntary_switches = usage.ru_nvcsw;
  counters->involuntary_switches = usage.ru_nivcsw;
}

void
send_life (StrataMessageType type, int64_t born, int exit_status, const char *text)
{
  StrataLifeMessage body = {
    .born = born,
    .call_slot = (uintptr_t) &self.call,
    .stack_start = (uintptr_t) __libc_stack_end,
    .stack_low = self.stack_low,
    .stack_high = self.stack_high,
    .parent = getppid (),
    .exit_status = exit_status,
  };

  prctl (PR_GET_NAME, body.name);
  if (type == STRATA_MESSAGE_EXEC || type == STRATA_MESSAGE_FAREWELL)
    read_counters (&body);
  send_message (&(Outgoing){ type, strata_clock_now (), &body, sizeof body, text });
}

static void
leave_process (int status, void *unused)
{
  if (is_recording ())
    send_life (STRATA_MESSAGE_FAREWELL, 0, status & 0xff, NULL);
}

/* In another namespace, the ids that this process knows itself by would mean nothing to the recorder. */
static bool
shares_pids_with_recorder (void)
{
  struct stat status;

  return syscall (SYS_stat, "/proc/self/ns/pid", &status) == 0 ? status.st_ino == channel->pid_namespace
                                                               : getppid () != 0;
}

static void
enter_child (void)
{
  if (process == NULL || process->pid != 0)
    return;
  if (channel->closed || !shares_pids_with_recorder ())
    {
      process = NULL;
      return;
    }
  self.tid = process->pid = getpid ();
  send_life (STRATA_MESSAGE_FORK, self.fork_time, -1, NULL);
  self.fork_time = 0;
  start_ticks ();
}

static void
note_fork_time (void)
{
  self.fork_time = strata_clock_now ();
}

/* A process that outlives the recorder may find another program's memory under that id. */
static void *
attach_to_recorder (void)
{
  char *text = getenv (STRATA_CHANNEL_VARIABLE);
  int id = text != NULL ? (int) strtol (text, &text, 10) : -1;
  struct shmid_ds status;

  if (id < 0 || *text != ':' || shmctl (id, IPC_STAT, &status) != 0 || status.shm_segsz != sizeof *channel
      || status.shm_cpid != strtol (text + 1, NULL, 10))
    return MAP_FAILED;
  return shmat (id, NULL, 0);
}

static bool
open_channel (void)
{
  void *shared = attach_to_recorder ();
  void *private;

  if (shared == MAP_FAILED)
    return false;
  madvise (shared, sizeof *channel, MADV_DONTDUMP);
  channel = shared;
  private = mmap (NULL, sizeof *process, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (private == MAP_FAILED || madvise (private, sizeof *process, MADV_WIPEONFORK) != 0
      || !shares_pids_with_recorder ())
    return false;
  ((Process *) private)->pid = getpid ();
  process = private;
  return true;
}

static void
enter_program (void)
{
  /* The kernel leaves the number of arguments at the start of the stack, and the arguments after it. */
  char **arguments = (char **) __libc_stack_end + 1;
  struct rlimit limit = { 0 };
  static char command[4096];
  size_t length = 0;

  self.tid = (int32_t) syscall (SYS_gettid);
  getrlimit (RLIMIT_STACK, &limit);
  self.stack_high = (uintptr_t) __libc_stack_end;
  self.stack_low = self.stack_high - (limit.rlim_cur < MAX_MAIN_STACK ? limit.rlim_cur : MAX_MAIN_STACK);
  for (char **argument = arguments; *argument != NULL && length < sizeof command - 2; argument++)
    {
      size_t part;

      if (argument > arguments)
        command[length++] = ' ';
      part = strnlen (*argument, sizeof command - 1 - length);
      memcpy (command + length, *argument, part);
      length += part;
    }
  send_life (STRATA_MESSAGE_EXEC, 0, -1, command);
  announce_objects ();
  if (channel->trace_io)
    hook_stdio ();
  prepare_threads ();
  pthread_atfork (note_fork_time, NULL, enter_child);
  on_exit (leave_process, NULL);
  install_tick_handler ();
  start_ticks ();
}

/* Other libraries' constructors may run first, so the first wrapped call starts the library too. */
__attribute__ ((constructor)) static void
start (void)
{
  int saved_errno = errno;

  if (has_started || environ == NULL)
    return;
  has_started = self.in_library = true;
  find_wrapped_functions ();
  if (open_channel ())
    enter_program ();
  self.in_library = false;
  errno = saved_errno;
}

bool
catch_up (void)
{
  int saved_errno = errno;

  if (!self.in_library)
    start ();
  /* The child of a vfork borrows its parent's memory, and must leave no mark on it. */
  if (self.after_vfork && self.tid != syscall (SYS_gettid))
    return false;
  self.after_vfork = false;
  enter_child ();
  if (process != NULL && self.tid == 0)
    {
      self.tid = (int32_t) syscall (SYS_gettid);
      send_life (STRATA_MESSAGE_THREAD, 0, -1, NULL);
    }
  errno = saved_errno;
  return process != NULL && !channel->closed;
}

WRAP (void, _Exit, (int status))
{
  leave_process (status, NULL);
  NEXT (_Exit) (status);
}

WRAP (void, _exit, (int status))
{
  leave_process (status, NULL);
  NEXT (_exit) (status);
}

/* This must be a tail call: the child would wreck a frame that the parent has yet to return through. */
WRAP (pid_t, vfork, (void) )
{
  self.after_vfork = is_recording ();
  return NEXT (vfork) ();
}
