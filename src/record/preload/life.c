#include "record/preload/life.h"

#include "record/channel/proc-text.h"
#include "record/preload/objects.h"
#include "record/preload/send.h"
#include "record/preload/wakes.h"

#include <linux/fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <unistd.h>

#define MAX_MAIN_STACK (1ul << 30)
#define MAX_COMMAND 4096
#define MAX_TITLE 256
#define SLOTS_TO_TRY 32

/* Only glibc has the first three, and only musl the last. */
extern void *__libc_stack_end __attribute__ ((weak));
extern int __register_atfork (void (*) (void), void (*) (void), void (*) (void), void *) __attribute__ ((weak));
#pragma weak on_exit
extern int register_atfork (void (*) (void), void (*) (void), void (*) (void)) __asm__("pthread_atfork")
    __attribute__ ((weak));
extern int __cxa_atexit (void (*) (void *), void *, void *);

const char *own_path;

static bool has_started;
static pthread_key_t thread_end_key;
static const char *first_argument;
/* For the threads that find no slot. The recorder does not see it. */
static StrataThreadSlot spare_slot;

IMPORT (void *, mmap, (void *address, size_t size, int protection, int flags, int fd, off_t offset));

static NOINLINE int64_t
read_counters (StrataCounters *counters)
{
  struct rusage usage = { 0 };
  char text[256];
  size_t length = read_file ("/proc/thread-self/io", text, sizeof text);

  strata_proc_parse_io (text, counters);
  length += read_file ("/proc/thread-self/schedstat", text, sizeof text);
  strata_proc_parse_schedstat (text, counters);
  SYSTEM_CALL (getrusage, RUSAGE_THREAD, &usage);
  counters->user = strata_timeval_to_ns (usage.ru_utime);
  counters->system = strata_timeval_to_ns (usage.ru_stime);
  counters->minor_faults = usage.ru_minflt;
  counters->major_faults = usage.ru_majflt;
  counters->voluntary_switches = usage.ru_nvcsw;
  counters->involuntary_switches = usage.ru_nivcsw;
  counters->cpu = read_clock (CLOCK_THREAD_CPUTIME_ID);
  return (int64_t) length;
}

static StrataMessage *
begin_life (StrataMessageType type, size_t text_room)
{
  StrataMessage *message = begin_message (type, get_time (), sizeof (StrataLifeMessage), text_room, NULL);
  StrataLifeMessage *body;

  if (message == NULL)
    return NULL;
  body = get_body (message);
  *body = (StrataLifeMessage){
    .stack_start = &__libc_stack_end != NULL ? (uintptr_t) __libc_stack_end : 0,
    .stack_low = self.stack_low,
    .stack_high = self.stack_high,
    .parent = (int32_t) SYSTEM_CALL (getppid),
    .slot = self.slot != &spare_slot ? self.slot - channel->slots : -1,
  };
  SYSTEM_CALL (prctl, PR_GET_NAME, body->name);
  return message;
}

static void
send_with_counters (StrataMessage *message)
{
  StrataLifeMessage *body = get_body (message);

  body->own_bytes += read_counters (&body->counters);
  body->read_at = get_time ();
  if (message->type == STRATA_MESSAGE_EXIT)
    body->process_cpu = read_clock (CLOCK_PROCESS_CPUTIME_ID);
  send_message (message);
}

static void
send_named (StrataMessageType type, int detail, int exit_status, int64_t own_bytes, const char *name)
{
  size_t length = name != NULL ? measure_text (name, MAX_TITLE) : 0;
  StrataMessage *message = begin_life (type, length + 1);
  struct rusage children = { 0 };
  StrataLifeMessage *body;

  if (message == NULL)
    return;
  if (type == STRATA_MESSAGE_EXIT)
    SYSTEM_CALL (getrusage, RUSAGE_CHILDREN, &children);
  message->detail = detail;
  body = get_body (message);
  body->children_cpu = strata_rusage_get_cpu (&children);
  body->exit_status = exit_status;
  body->own_bytes = own_bytes;
  strata_copy_bytes (get_text (message), name, length);
  get_text (message)[length] = '\0';
  send_with_counters (message);
}

void
send_counters (int64_t own_bytes)
{
  send_named (STRATA_MESSAGE_COUNTERS, 0, -1, own_bytes, NULL);
}

void
send_exec (const char *name, StrataObstacle obstacle, int64_t own_bytes)
{
  send_named (STRATA_MESSAGE_EXEC, obstacle, -1, own_bytes, is_readable ((uintptr_t) name) ? name : NULL);
}

static void
send_birth (StrataMessageType type, int64_t born, void *function)
{
  StrataMessage *message = begin_life (type, 0);

  if (message == NULL)
    return;
  ((StrataLifeMessage *) get_body (message))->born = born;
  ((StrataLifeMessage *) get_body (message))->function = (uintptr_t) function;
  send_message (message);
}

/* The recorder frees the slot when the thread has ended. */
static void
prepare_thread (void)
{
  self.tid = (int32_t) SYSTEM_CALL (gettid);
  self.unsent = NULL;
  self.n_blocks = 0;
  self.slot = &spare_slot;
  for (unsigned i = 0; i < SLOTS_TO_TRY && self.slot == &spare_slot; i++)
    {
      StrataThreadSlot *slot = &channel->slots[(self.tid + i * i) % STRATA_N_SLOTS];
      int32_t nobody = 0;

      if (__atomic_compare_exchange_n (&slot->owner, &nobody, self.tid, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED))
        self.slot = slot;
    }
  self.is_ready = true;
}

static void
leave_thread (void *unused)
{
  if (is_recording ())
    send_counters (0);
}

void
enter_thread (int64_t born, void *function, size_t stack_size)
{
  bool was_in_library = self.in_library;

  /* glibc and musl keep a thread's descriptor at the top of its stack. */
  self.stack_high = stack_size > 0 ? (uintptr_t) pthread_self () : 0;
  self.stack_low = self.stack_high - stack_size;
  if (has_withdrawn)
    return;
  /* A signal handler may have announced it already. */
  if (!self.is_ready)
    prepare_thread ();
  send_birth (STRATA_MESSAGE_THREAD, born, function);
  self.in_library = true;
  pthread_setspecific (thread_end_key, &self);
  self.in_library = was_in_library;
}

static void
leave_process (int status, void *unused)
{
  if (is_recording ())
    send_named (STRATA_MESSAGE_EXIT, 0, status & 0xff, 0, first_argument);
}

static void
leave_process_without_status (void *unused)
{
  if (is_recording ())
    send_named (STRATA_MESSAGE_EXIT, 0, -1, 0, first_argument);
}

StrataObstacle
check_own_file (void)
{
  static long result;

  if (!is_confined && own_path != NULL)
    result = SYSTEM_CALL (faccessat, AT_FDCWD, own_path, R_OK);
  return result == 0         ? STRATA_OBSTACLE_UNKNOWN
         : result == -EACCES ? STRATA_OBSTACLE_OTHER_USER
                             : STRATA_OBSTACLE_OTHER_ROOT;
}

void
withdraw_for_seccomp (void)
{
  if (is_recording ())
    {
      send_counters (0);
      send_copy (STRATA_MESSAGE_OBSTACLE, STRATA_OBSTACLE_SECCOMP, NULL, 0, NULL);
      process->pid = 0;
    }
  check_own_file ();
  if (!self.in_vfork)
    has_withdrawn = is_confined = true;
}

/* Returns false in another PID namespace, where the ids that this process knows would mean nothing to the recorder. */
static NOINLINE bool
adapt_to_namespaces (void)
{
  union
  {
    struct statx status;
    char text[128];
  } room;

  if (examine_file (AT_FDCWD, "/proc/self/ns/pid", &room.status) != 0)
    return SYSTEM_CALL (getppid) != 0;
  if (room.status.stx_ino != channel->namespaces.pids)
    return false;
  if (examine_file (AT_FDCWD, "/proc/self/ns/time", &room.status) == 0
      && room.status.stx_ino != channel->namespaces.time)
    {
      read_file ("/proc/self/timens_offsets", room.text, sizeof room.text);
      set_clock_offset (strata_proc_parse_clock_offset (room.text) - channel->namespaces.clock_offset);
    }
  return true;
}

static void
enter_child (void)
{
  if (has_withdrawn || process->pid != 0)
    return;
  has_withdrawn = channel->closed || !adapt_to_namespaces ();
  if (has_withdrawn)
    return;
  prepare_thread ();
  process->pid = self.tid;
  send_birth (STRATA_MESSAGE_FORK, self.fork_time, NULL);
  self.fork_time = 0;
}

static PASSING void
prepare_fork (void)
{
  self.fork_time = !has_withdrawn ? get_time () : 0;
  if (is_recording ())
    send_wake (self.fork_time, STRATA_ON_NEW_PROCESS, 0, 0, 1);
}

static void
forget_fork_time (void)
{
  self.fork_time = 0;
}

/* A process that outlives the recorder may find another program's memory under that id. */
static StrataChannel *
attach_to_recorder (void)
{
  const char *text = NULL;
  struct shmid_ds status = { 0 };
  long id, address;

  for (char **variable = environ; *variable != NULL && text == NULL; variable++)
    text = strata_skip_prefix (*variable, STRATA_CHANNEL_VARIABLE "=");
  if (text == NULL)
    return NULL;
  id = strata_proc_number (&text);
  if (*text++ != ':' || SYSTEM_CALL (shmctl, id, IPC_STAT, &status) != 0 || status.shm_segsz != sizeof *channel
      || status.shm_cpid != strata_proc_number (&text))
    return NULL;
  address = SYSTEM_CALL (shmat, id, NULL, 0);
  return address > 0 ? (StrataChannel *) address : NULL;
}

static bool
open_channel (void)
{
  void *private = MAP_FAILED;

  channel = attach_to_recorder ();
  if (channel == NULL)
    return false;
  if (!channel->closed && adapt_to_namespaces ())
  private = NEXT (mmap) (NULL, sizeof *process, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (private == MAP_FAILED || SYSTEM_CALL (madvise, private, sizeof *process, MADV_WIPEONFORK) != 0)
    {
      SYSTEM_CALL (shmdt, channel);
      channel = NULL;
      return false;
    }
  SYSTEM_CALL (madvise, channel, sizeof *channel, MADV_DONTDUMP);
  use_vdso (channel);
  process = private;
  return true;
}

/* The kernel leaves the number of arguments at the start of the stack, and the arguments after it. */
static void
send_program (void)
{
  static char *const unknown[] = { NULL };
  char *const *arguments = &__libc_stack_end != NULL ? (char **) __libc_stack_end + 1 : unknown;
  StrataMessage *message = begin_life (STRATA_MESSAGE_PROGRAM, MAX_COMMAND);
  size_t length = 0;

  if (message == NULL)
    return;
  first_argument = arguments[0];
  for (char *const *argument = arguments; *argument != NULL && length < MAX_COMMAND - 2; argument++)
    {
      if (argument > arguments)
        get_text (message)[length++] = ' ';

      size_t part = measure_text (*argument, MAX_COMMAND - 1 - length);
      strata_copy_bytes (get_text (message) + length, *argument, part);
      length += part;
    }
  get_text (message)[length] = '\0';
  send_with_counters (message);
}

static void
enter_program (void)
{
  struct rlimit limit = { 0 };

  prepare_thread ();
  process->pid = (int32_t) SYSTEM_CALL (getpid);
  SYSTEM_CALL (prlimit64, 0, RLIMIT_STACK, NULL, &limit);
  self.stack_high = &__libc_stack_end != NULL ? (uintptr_t) __libc_stack_end : getauxval (AT_RANDOM);
  self.stack_low = self.stack_high - (limit.rlim_cur < MAX_MAIN_STACK ? limit.rlim_cur : MAX_MAIN_STACK);
  send_program ();
  announce_objects ();
  pthread_key_create (&thread_end_key, leave_thread);
  if (__register_atfork != NULL)
    __register_atfork (prepare_fork, forget_fork_time, enter_child, NULL);
  else if (register_atfork != NULL)
    register_atfork (prepare_fork, forget_fork_time, enter_child);
  if (on_exit != NULL)
    on_exit (leave_process, NULL);
  else
    __cxa_atexit (leave_process_without_status, NULL, NULL);
}

/* Other libraries' constructors may run first, so the first wrapped call starts the library too. */
__attribute__ ((constructor (101))) static void
start (void)
{
  int saved_errno = errno;

  if (has_started || environ == NULL)
    return;
  has_started = self.in_library = true;
  own_path = find_own_path ();
  if (!has_withdrawn && open_channel ())
    enter_program ();
  self.in_library = false;
  errno = saved_errno;
}

bool
catch_up (void)
{
  if (!self.in_library)
    start ();
  if (process == NULL || channel == NULL || has_withdrawn)
    return false;
  /* The child of a vfork borrows its parent's memory, and must leave no mark on it. */
  if (self.in_vfork && self.tid != SYSTEM_CALL (gettid))
    return false;
  self.is_ready |= self.in_vfork;
  self.in_vfork = false;
  enter_child ();
  if (!self.is_ready && !channel->closed)
    enter_thread (0, NULL, 0);
  return !has_withdrawn && !channel->closed;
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

static NOINLINE PASSING void
prepare_vfork (void)
{
  send_wake (get_time (), STRATA_ON_NEW_PROCESS, 0, 0, 1);
  self.in_vfork = true;
  self.is_ready = false;
}

/* This must be a tail call: the child would wreck a frame that the parent has yet to return through. */
WRAP (pid_t, vfork, (void) )
{
  if (is_recording ())
    prepare_vfork ();
  return NEXT (vfork) ();
}
