#include "record/tracking/proc.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <time.h>

#define MAX_COMMAND 4096

char *
strata_proc_read (int pid, const char *name, gsize *length)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);
  char *text = NULL;

  g_file_get_contents (path, &text, length, NULL);
  return text;
}

char *
strata_proc_read_link (int pid, const char *name)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);

  return g_file_read_link (path, NULL);
}

int
strata_proc_stat (int pid, const char *name, struct stat *status)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);

  return stat (path, status) == 0 ? 0 : errno;
}

char *
strata_proc_read_command (int pid)
{
  gsize length = 0;
  g_autofree char *text = strata_proc_read (pid, "cmdline", &length);

  if (length == 0)
    return NULL;
  for (gsize i = 0; i < length; i++)
    if (text[i] == '\0')
      text[i] = ' ';
  return g_strchomp (g_strndup (text, MAX_COMMAND));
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

gint64
strata_proc_get_cpu_time (int pid)
{
  struct timespec used;
  clockid_t clock;

  if (clock_getcpuclockid (pid, &clock) != 0 || clock_gettime (clock, &used) != 0)
    return -1;
  return used.tv_sec * 1000000000 + used.tv_nsec;
}

gsize
strata_proc_read_memory (int tid, guint64 address, gpointer bytes, gsize size)
{
  gssize length =
      process_vm_readv (tid, &(struct iovec){ bytes, size }, 1, &(struct iovec){ (void *) address, size }, 1, 0);

  return MAX (length, 0);
}

static bool
copy_window (StrataStackMemory *memory, uint64_t address)
{
  StrataRemoteStack *self = (StrataRemoteStack *) memory;

  self->n_copies++;
  memory->address = address;
  memory->size = strata_proc_read_memory (self->tid, address, self->window, sizeof self->window);
  return memory->size > 0;
}

void
strata_remote_stack_init (StrataRemoteStack *self, int tid, guint64 sp)
{
  self->memory = (StrataStackMemory){ .bytes = self->window, .fetch = copy_window };
  self->tid = tid;
  self->n_copies = 0;
  copy_window (&self->memory, sp);
}
