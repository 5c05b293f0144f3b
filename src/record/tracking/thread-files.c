#include "record/tracking/thread-files.h"

#include "record/arch/lock-layouts.h"
#include "record/arch/system-calls.h"
#include "record/channel/proc-text.h"
#include "record/channel/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A thread that has been woken moves no counter until it runs, so even an idle one is looked at now and then. */
#define IDLE_LOOKS 8
#define SPARE_DESCRIPTORS 256
#define PAGE_PRESENT (G_GUINT64_CONSTANT (1) << 63)
/* The C library needs little stack for the calls that are wrapped. Further down is a signal handler. */
#define MAX_STACK_BELOW_WRAPPER 1024

typedef enum
{
  SCHEDSTAT,
  STAT,
  STATUS,
  IO,
  SYSCALL,
  CHILDREN,
  N_FILES
} File;

static const char *const file_names[N_FILES] = { "schedstat", "stat", "status", "io", "syscall", "children" };

typedef struct
{
  char name[16];
  char letter;
  gint64 fields[47]; /* numbered as in proc(5) */
  guint64 stack_start;
} Stat;

struct _StrataThreadFiles
{
  int pid;
  int tid;
  int fds[N_FILES];
  char schedstat[80];
  guint n_idle_looks;
  char letter;
  StrataLook look;
  gint64 n_runs_when_off; /* how often it had got a CPU when a check last found it without one; or -1 */
  gint64 checked_cpu;
};

StrataThreadFiles *
strata_thread_files_new (int pid, int tid)
{
  StrataThreadFiles *self = g_new0 (StrataThreadFiles, 1);

  self->pid = pid;
  self->tid = tid;
  self->n_runs_when_off = -1;
  for (guint i = 0; i < N_FILES; i++)
    self->fds[i] = -1;
  return self;
}

void
strata_thread_files_free (StrataThreadFiles *self)
{
  for (guint i = 0; i < N_FILES; i++)
    if (self->fds[i] >= 0)
      close (self->fds[i]);
  g_free (self->look.stack);
  g_free (self->look.command);
  g_free (self);
}

static gboolean
read_at (StrataThreadFiles *self, File file, char *text, gsize size, off_t offset)
{
  gboolean keep = TRUE;
  gssize length = -1;

  if (self->fds[file] < 0)
    {
      struct rlimit limit;
      char path[64];

      g_snprintf (path, sizeof path, "/proc/%d/task/%d/%s", self->pid, self->tid, file_names[file]);
      self->fds[file] = open (path, O_RDONLY | O_CLOEXEC);
      keep =
          self->fds[file] < 0
          || (getrlimit (RLIMIT_NOFILE, &limit) == 0 && (rlim_t) self->fds[file] + SPARE_DESCRIPTORS < limit.rlim_cur);
    }
  if (self->fds[file] >= 0)
    {
      length = pread (self->fds[file], text, size - 1, offset);
      if (!keep)
        {
          close (self->fds[file]);
          self->fds[file] = -1;
        }
    }
  text[MAX (length, 0)] = '\0';
  return length > 0;
}

static gboolean
fetch_stat (StrataThreadFiles *self, Stat *stat)
{
  char text[1024];
  const char *name, *rest;

  if (!read_at (self, STAT, text, sizeof text, 0) || (name = strchr (text, '(')) == NULL
      || (rest = strrchr (name, ')')) == NULL || strlen (rest) < 4)
    return FALSE;
  g_strlcpy (stat->name, name + 1, MIN (sizeof stat->name, (gsize) (rest - name)));
  stat->letter = rest[2];
  rest += 3;
  for (guint i = 4; i < G_N_ELEMENTS (stat->fields); i++)
    stat->fields[i] = strata_proc_number (&rest);
  /* In the middle of an exec it has a passing value, until the ends of the code and data are set too. */
  stat->stack_start = stat->fields[27] != 0 && stat->fields[46] != 0 ? stat->fields[28] : 0;
  return TRUE;
}

char *
strata_thread_files_read_command (StrataThreadFiles *self, guint64 stack_start)
{
  g_autofree char *command = strata_proc_read_command (self->pid);
  Stat after;

  return fetch_stat (self, &after) && after.stack_start == stack_start ? g_steal_pointer (&command) : NULL;
}

static gboolean
read_stat (StrataThreadFiles *self)
{
  StrataLook *look = &self->look;
  StrataCounters *counters = &look->reading.counters;
  gint64 tick = 1000000000 / sysconf (_SC_CLK_TCK);
  Stat stat;

  if (!fetch_stat (self, &stat))
    return FALSE;
  if (self->pid == self->tid && (look->command == NULL || stat.stack_start != look->stack_start))
    {
      g_free (look->command);
      look->command = strata_thread_files_read_command (self, stat.stack_start);
    }
  g_strlcpy (look->name, stat.name, sizeof look->name);
  self->letter = stat.letter;
  look->parent = (int) stat.fields[4];
  counters->minor_faults = stat.fields[10];
  counters->major_faults = stat.fields[12];
  counters->user = stat.fields[14] * tick;
  counters->system = stat.fields[15] * tick;
  look->n_threads = (int) stat.fields[20];
  look->is_exiting = stat.fields[23] == 0;
  look->stack_start = stat.stack_start;
  look->reading.core = stat.fields[39];
  return TRUE;
}

static void
read_usage (StrataThreadFiles *self)
{
  StrataCounters *counters = &self->look.reading.counters;
  char text[16384];

  if (read_at (self, STATUS, text, sizeof text, 0))
    {
      counters->voluntary_switches = strata_proc_value (text, "voluntary_ctxt_switches:");
      counters->involuntary_switches = strata_proc_value (text, "nonvoluntary_ctxt_switches:");
    }
  if (read_at (self, IO, text, sizeof text, 0))
    strata_proc_parse_io (text, counters);
}

static gboolean
is_page_present (int pid, guint64 address)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/pagemap", pid);
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  guint64 entry = PAGE_PRESENT;

  if (fd >= 0)
    {
      (void) !pread (fd, &entry, sizeof entry, (off_t) (address / getpagesize () * sizeof entry));
      close (fd);
    }
  return (entry & PAGE_PRESENT) != 0;
}

static StrataWaitKind
classify_descriptor (int tid, int fd)
{
  g_autofree char *link = g_strdup_printf ("fd/%d", fd);
  g_autofree char *name = strata_proc_read_link (tid, link);

  if (name != NULL && g_str_has_suffix (name, "[timerfd]"))
    return STRATA_WAIT_TIMER;
  /* A file that lets a signal interrupt the wait is a named pipe, unless it is a device such as a terminal. */
  return name == NULL || g_str_has_prefix (name, "/dev/") || g_str_has_prefix (name, "anon_inode:")
             ? STRATA_WAIT_NONE
             : STRATA_WAIT_STREAM;
}

static void
classify_call (StrataThreadFiles *self, long number, const guint64 *arguments)
{
  StrataReadingRow *reading = &self->look.reading;
  StrataWaitKind kind = STRATA_WAIT_NONE;

  if (number < 0 && reading->seen != STRATA_SEEN_STOPPED)
    kind = is_page_present (self->pid, self->look.registers.pc) ? STRATA_WAIT_DATA_FAULT : STRATA_WAIT_TEXT_FAULT;
  else if (number == SYS_futex)
    {
      kind = strata_futex_get_wait_kind ((long) arguments[1], arguments[2]);
      reading->object = (gint64) arguments[0];
      reading->primitive = STRATA_ON_FUTEX;
    }
  else if (!strata_system_call_get_wait (number, arguments, &kind) && reading->seen == STRATA_SEEN_ASLEEP)
    kind = classify_descriptor (self->tid, (int) arguments[0]);
  reading->wait_kind = kind;
}

/* A wrapper's own account is better than the kernel's. @sp is 0 if the kernel does not tell it. */
static void
use_wrapped_call (StrataLook *look, const volatile StrataThreadSlot *shared, guint64 sp)
{
  StrataThreadSlot slot = shared != NULL ? *shared : (StrataThreadSlot){ 0 };

  if (slot.call_start <= 0 || slot.call_start >= look->reading.time || slot.wait_kind >= STRATA_WAIT_TEXT_FAULT
      || (sp != 0 && slot.registers.sp - sp > MAX_STACK_BELOW_WRAPPER))
    return;
  look->registers = slot.registers;
  look->reading.call_length = look->reading.time - slot.call_start;
  look->reading.primitive = slot.primitive != STRATA_ON_UNKNOWN ? slot.primitive : look->reading.primitive;
  if (slot.wait_kind != STRATA_WAIT_NONE)
    {
      look->reading.wait_kind = slot.wait_kind;
      look->reading.object = (gint64) slot.object;
    }
}

static void
read_holder (StrataThreadFiles *self)
{
  StrataReadingRow *reading = &self->look.reading;
  guint32 words[STRATA_N_HOLDER_WORDS];

  if (reading->wait_kind == STRATA_WAIT_MUTEX
      && strata_proc_read_memory (self->tid, reading->object, words, sizeof words) == sizeof words)
    reading->holder = strata_lock_get_holder (words, reading->primitive == STRATA_ON_RWLOCK);
}

/* Returns FALSE if the thread turns out to be running. */
static gboolean
read_wait (StrataThreadFiles *self, const volatile StrataThreadSlot *slot)
{
  StrataLook *look = &self->look;
  guint64 arguments[6] = { 0 };
  char text[256], *rest;
  long number;

  errno = 0;
  if (look->is_exiting || !read_at (self, SYSCALL, text, sizeof text, 0))
    {
      look->reading.wait_kind = errno == EPERM || errno == EACCES ? STRATA_WAIT_HIDDEN : STRATA_WAIT_NONE;
      if (!look->is_exiting)
        use_wrapped_call (look, slot, 0);
      return TRUE;
    }
  if (text[0] == 'r')
    return FALSE;
  number = strtol (text, &rest, 10);
  for (guint i = 0; number >= 0 && i < G_N_ELEMENTS (arguments); i++)
    arguments[i] = strtoull (rest, &rest, 16);
  look->registers = (StrataRegisters){ .sp = strtoull (rest, &rest, 16) };
  look->registers.pc = strtoull (rest, NULL, 16) - (number >= 0);
  classify_call (self, number, arguments);
  if (number >= 0)
    use_wrapped_call (look, slot, look->registers.sp);
  read_holder (self);
  look->stack = g_new (StrataRemoteStack, 1);
  strata_remote_stack_init (look->stack, self->tid, look->registers.sp);
  return TRUE;
}

static StrataSeen
translate_letter (char letter)
{
  if (letter == 'R')
    return STRATA_SEEN_RUNNABLE;
  if (letter == 'Z' || letter == 'X')
    return STRATA_SEEN_ENDED;
  if (letter == 'T' || letter == 't')
    return STRATA_SEEN_STOPPED;
  return letter == 'D' ? STRATA_SEEN_UNINTERRUPTIBLE : STRATA_SEEN_ASLEEP;
}

static gboolean
is_as_before (StrataThreadFiles *self, const char *schedstat)
{
  char letter = self->letter;

  if (!strata_seen_is_blocked (self->look.reading.seen) || !g_str_equal (schedstat, self->schedstat))
    return FALSE;
  return ++self->n_idle_looks % IDLE_LOOKS != 0 || (read_stat (self) && self->letter == letter);
}

gboolean
strata_thread_files_is_unchanged (StrataThreadFiles *self)
{
  char schedstat[sizeof self->schedstat];

  return read_at (self, SCHEDSTAT, schedstat, sizeof schedstat, 0) && g_str_equal (schedstat, self->schedstat);
}

static void
forget_wait (StrataLook *look)
{
  look->reading.wait_kind = look->reading.object = look->reading.call_length = 0;
  look->reading.primitive = look->reading.holder = 0;
  g_clear_pointer (&look->stack, g_free);
}

void
strata_look_mark_runnable (StrataLook *self)
{
  self->reading.seen = STRATA_SEEN_RUNNABLE;
  forget_wait (self);
}

StrataLook *
strata_thread_files_look (StrataThreadFiles *self, const volatile StrataThreadSlot *slot)
{
  StrataLook *look = &self->look;
  char schedstat[sizeof self->schedstat];
  gint64 before = strata_clock_now ();

  look->is_gone = !read_at (self, SCHEDSTAT, schedstat, sizeof schedstat, 0);
  look->has_changed = !is_as_before (self, schedstat);
  /* An unchanged thread was blocked at least until the file was read. */
  look->reading.time = look->has_changed ? strata_clock_now () : before;
  if (look->is_gone || !look->has_changed)
    return look;

  g_strlcpy (self->schedstat, schedstat, sizeof self->schedstat);
  strata_proc_parse_schedstat (schedstat, &look->reading.counters);
  forget_wait (look);
  look->is_gone = !read_stat (self);
  look->reading.seen = translate_letter (self->letter);
  /* If it ran meanwhile, the look may mix two waits. */
  if (!look->is_gone && strata_seen_is_blocked (look->reading.seen)
      && !(read_wait (self, slot) && strata_thread_files_is_unchanged (self)))
    strata_look_mark_runnable (look);
  read_usage (self);
  return look;
}

static int
read_core (StrataThreadFiles *self)
{
  Stat stat;

  return fetch_stat (self, &stat) ? (int) stat.fields[39] : -1;
}

/* The kernel does not say which runnable threads have a CPU. But such a thread has got one more often than it has left
 * one. */
StrataRunCheck
strata_thread_files_check_running (StrataThreadFiles *self)
{
  StrataRunCheck check = { STRATA_RUNNING_NO };
  gboolean has_run;
  char text[16384];
  gint64 n_runs;

  if (!read_at (self, SCHEDSTAT, text, sizeof text, 0))
    return check;
  n_runs = strata_proc_parse_schedstat (text, &check.counters);
  has_run = check.counters.cpu != self->checked_cpu;
  self->checked_cpu = check.counters.cpu;
  if (n_runs == self->n_runs_when_off || !read_at (self, STATUS, text, sizeof text, 0))
    return check;
  if (n_runs
      > strata_proc_value (text, "voluntary_ctxt_switches:") + strata_proc_value (text, "nonvoluntary_ctxt_switches:"))
    check.running = STRATA_RUNNING_YES;
  else
    self->n_runs_when_off = n_runs;
  if (*strata_proc_find (text, "State:\t") != 'R')
    check.running = STRATA_RUNNING_NO;
  else if (check.running == STRATA_RUNNING_NO && has_run)
    {
      check.running = STRATA_RUNNING_QUEUED;
      check.core = read_core (self);
    }
  check.tracer = (int) strata_proc_value (text, "TracerPid:");
  check.n_seccomp_filters =
      (int) MAX (strata_proc_value (text, "Seccomp_filters:"), strata_proc_value (text, "Seccomp:") != 0);
  return check;
}

gboolean
strata_thread_files_read_times (StrataThreadFiles *self, StrataCounters *counters)
{
  char text[sizeof self->schedstat];

  if (!read_at (self, SCHEDSTAT, text, sizeof text, 0))
    return FALSE;
  strata_proc_parse_schedstat (text, counters);
  self->checked_cpu = counters->cpu;
  return TRUE;
}

void
strata_thread_files_list_children (StrataThreadFiles *self, GArray *pids)
{
  g_autoptr (GString) list = g_string_new (NULL);
  char text[4096];
  int pid;

  while (read_at (self, CHILDREN, text, sizeof text, (off_t) list->len))
    g_string_append (list, text);
  for (const char *rest = list->str; (pid = (int) strata_proc_number (&rest)) > 0;)
    g_array_append_val (pids, pid);
}
