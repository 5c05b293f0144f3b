#include "record/probe.h"

#include "record/proc-text.h"
#include "record/reasons.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

/* A thread that has been woken moves no counter until it runs, so even an idle one is looked at now and then. */
#define IDLE_LOOKS 8
#define SPARE_DESCRIPTORS 256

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

struct _StrataProbe
{
  int pid;
  int tid;
  int fds[N_FILES];
  char schedstat[80];
  guint n_idle_looks;
  char letter;
  char *stack_copy;
  StrataLook look;
};

StrataProbe *
strata_probe_new (int pid, int tid)
{
  StrataProbe *self = g_new0 (StrataProbe, 1);

  self->pid = pid;
  self->tid = tid;
  for (guint i = 0; i < N_FILES; i++)
    self->fds[i] = -1;
  return self;
}

void
strata_probe_free (StrataProbe *self)
{
  for (guint i = 0; i < N_FILES; i++)
    if (self->fds[i] >= 0)
      close (self->fds[i]);
  g_free (self->stack_copy);
  g_free (self->look.command);
  g_free (self);
}

static gboolean
read_at (StrataProbe *self, File file, char *text, gsize size, off_t offset)
{
  gboolean keep = TRUE;
  gssize length = -1;

  if (self->fds[file] < 0)
    {
      struct rlimit limit;
      char path[64];

      g_snprintf (path, sizeof path, "/proc/%d/task/%d/%s", self->pid, self->tid, file_names[file]);
      self->fds[file] = open (path, O_RDONLY | O_CLOEXEC);
      keep = getrlimit (RLIMIT_NOFILE, &limit) == 0 && (rlim_t) self->fds[file] + SPARE_DESCRIPTORS < limit.rlim_cur;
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
fetch_stat (StrataProbe *self, Stat *stat)
{
  char text[1024], *name, *rest;

  if (!read_at (self, STAT, text, sizeof text, 0) || (name = strchr (text, '(')) == NULL
      || (rest = strrchr (name, ')')) == NULL || strlen (rest) < 4)
    return FALSE;
  g_strlcpy (stat->name, name + 1, MIN (sizeof stat->name, (gsize) (rest - name)));
  stat->letter = rest[2];
  rest += 3;
  for (guint i = 4; i < G_N_ELEMENTS (stat->fields); i++)
    stat->fields[i] = (gint64) strtoull (rest, &rest, 10);
  /* In the middle of an exec it has a passing value, until the ends of the code and data are set too. */
  stat->stack_start = stat->fields[27] != 0 && stat->fields[46] != 0 ? stat->fields[28] : 0;
  return TRUE;
}

/* Returns NULL if the program whose stack starts at @stack_start is gone: the text may then be its successor's. */
static char *
fetch_command (StrataProbe *self, guint64 stack_start)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/cmdline", self->pid);
  g_autofree char *text = NULL;
  gsize length = 0;
  Stat after;

  if (!g_file_get_contents (path, &text, &length, NULL) || length == 0 || !fetch_stat (self, &after)
      || after.stack_start != stack_start)
    return NULL;
  for (gsize i = 0; i + 1 < length; i++)
    if (text[i] == '\0')
      text[i] = ' ';
  return g_strndup (text, 4096);
}

static gboolean
read_stat (StrataProbe *self)
{
  StrataLook *look = &self->look;
  gint64 tick = 1000000000 / sysconf (_SC_CLK_TCK);
  Stat stat;

  if (!fetch_stat (self, &stat))
    return FALSE;
  if (self->pid == self->tid && (look->command == NULL || stat.stack_start != look->stack_start))
    {
      g_free (look->command);
      look->command = fetch_command (self, stat.stack_start);
    }
  g_strlcpy (look->name, stat.name, sizeof look->name);
  self->letter = stat.letter;
  look->parent = (int) stat.fields[4];
  look->sighting.counters.minor_faults = stat.fields[10];
  look->sighting.counters.major_faults = stat.fields[12];
  look->sighting.counters.user = stat.fields[14] * tick;
  look->sighting.counters.system = stat.fields[15] * tick;
  look->n_threads = (int) stat.fields[20];
  look->is_exiting = stat.fields[23] == 0;
  look->stack_start = stat.stack_start;
  look->sighting.cpu = (int) stat.fields[39];
  return TRUE;
}

static void
read_usage (StrataProbe *self)
{
  StrataCounters *counters = &self->look.sighting.counters;
  char text[16384];

  if (read_at (self, STATUS, text, sizeof text, 0))
    {
      counters->voluntary_switches = strata_proc_value (text, "\nvoluntary_ctxt_switches:");
      counters->involuntary_switches = strata_proc_value (text, "\nnonvoluntary_ctxt_switches:");
    }
  if (read_at (self, IO, text, sizeof text, 0))
    strata_proc_parse_io (text, counters);
}

static gsize
read_memory (StrataProbe *self, guint64 address, gpointer bytes, gsize size)
{
  gssize length =
      process_vm_readv (self->tid, &(struct iovec){ bytes, size }, 1, &(struct iovec){ (void *) address, size }, 1, 0);

  return MAX (length, 0);
}

/* A wrapper's own account is better than the kernel's. */
static void
use_wrapped_call (StrataProbe *self, guint64 call_slot)
{
  StrataLook *look = &self->look;
  guint64 address = 0;
  StrataCall call;

  if (call_slot == 0 || read_memory (self, call_slot, &address, sizeof address) != sizeof address
      || !strata_stack_memory_read (&look->stack, address, &call, sizeof call)
      || !strata_call_is_current (&call, address, look->registers.sp))
    return;
  look->registers = call.registers;
  if (self->letter == 'S' && strata_doing_from_wait (&call.wait, &look->sighting.doing))
    look->sighting.since = call.wait.start;
}

/* Returns FALSE if the thread turns out to be running. */
static gboolean
read_wait (StrataProbe *self, guint64 call_slot)
{
  StrataLook *look = &self->look;
  StrataBlockage blockage = { .pid = self->pid, .tid = self->tid, .letter = self->letter };
  char text[256], *rest;

  errno = 0;
  if (look->is_exiting || !read_at (self, SYSCALL, text, sizeof text, 0))
    {
      look->is_refused = errno == EPERM || errno == EACCES;
      look->sighting.doing = strata_doing_from_letter (self->letter);
      return TRUE;
    }
  if (text[0] == 'r')
    return FALSE;
  blockage.call = strtol (text, &rest, 10);
  for (guint i = 0; blockage.call >= 0 && i < G_N_ELEMENTS (blockage.arguments); i++)
    blockage.arguments[i] = strtoull (rest, &rest, 16);
  look->registers = (StrataRegisters){ .sp = strtoull (rest, &rest, 16) };
  look->registers.pc = blockage.pc = strtoull (rest, NULL, 16);
  look->sighting.doing = strata_doing_from_blockage (&blockage, &look->sighting.doing);

  self->stack_copy = g_realloc (self->stack_copy, STRATA_MAX_STACK_COPY);
  look->stack.address = look->registers.sp;
  look->stack.size = read_memory (self, look->registers.sp, self->stack_copy, STRATA_MAX_STACK_COPY);
  look->stack.bytes = self->stack_copy = g_realloc (self->stack_copy, look->stack.size);
  if (blockage.call >= 0)
    use_wrapped_call (self, call_slot);
  return TRUE;
}

static gboolean
is_as_before (StrataProbe *self, const char *schedstat)
{
  char letter = self->letter;

  if (!self->look.sighting.is_blocked || !g_str_equal (schedstat, self->schedstat))
    return FALSE;
  return ++self->n_idle_looks % IDLE_LOOKS != 0 || (read_stat (self) && self->letter == letter);
}

StrataLook *
strata_probe_look (StrataProbe *self, guint64 call_slot)
{
  StrataLook *look = &self->look;
  char schedstat[sizeof self->schedstat];

  look->is_gone = !read_at (self, SCHEDSTAT, schedstat, sizeof schedstat, 0);
  look->sighting.time = strata_clock_now ();
  look->stack.size = 0;
  look->has_changed = !is_as_before (self, schedstat);
  if (look->is_gone || !look->has_changed)
    return look;

  g_strlcpy (self->schedstat, schedstat, sizeof self->schedstat);
  strata_proc_parse_schedstat (schedstat, &look->sighting.counters);
  look->is_gone = !read_stat (self);
  look->is_zombie = self->letter == 'Z' || self->letter == 'X';
  look->sighting.since = 0;
  look->sighting.is_blocked = !look->is_gone && !look->is_zombie && self->letter != 'R' && read_wait (self, call_slot);
  /* If it ran meanwhile, the copy may mix two stacks. */
  if (look->sighting.is_blocked && read_at (self, SCHEDSTAT, schedstat, sizeof schedstat, 0)
      && !g_str_equal (schedstat, self->schedstat))
    {
      look->sighting.is_blocked = FALSE;
      look->stack.size = 0;
    }
  read_usage (self);
  return look;
}

void
strata_probe_list_children (StrataProbe *self, GArray *pids)
{
  g_autoptr (GString) list = g_string_new (NULL);
  char text[4096], *rest;
  int pid;

  while (read_at (self, CHILDREN, text, sizeof text, (off_t) list->len))
    g_string_append (list, text);
  for (rest = list->str; (pid = (int) strtol (rest, &rest, 10)) > 0;)
    g_array_append_val (pids, pid);
}

void
strata_proc_list_threads (int pid, GArray *tids)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/task", pid);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      int tid = (int) strtol (name, NULL, 10);

      g_array_append_val (tids, tid);
    }
}

gboolean
strata_proc_is_gone (int tid)
{
  return kill (tid, 0) != 0 && errno == ESRCH;
}

char *
strata_proc_get_folder (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/cwd", pid);

  return g_file_read_link (path, NULL);
}
