#include "record/session.h"

#include <sys/wait.h>

#define LONGEST_LINEAGE 200
/* Running a program through ld.so moves the start of its stack by a few words. */
#define STACK_START_SLACK 128

static char *
make_lineage (StrataSession *session, StrataImage *parent, gboolean is_fork)
{
  if (session->images->len == 0)
    return g_strdup ("");
  if (parent == NULL || strlen (parent->lineage) > LONGEST_LINEAGE)
    return g_strdup_printf ("_C%u", ++session->n_unrelated);
  return g_strdup_printf ("%s_%c%u", parent->lineage, is_fork ? 'f' : 'x',
                          is_fork ? ++parent->n_forks : ++parent->n_execs);
}

static void
open_files (StrataImage *self, const StrataImageFacts *given)
{
  StrataSession *session = self->session;
  g_autofree char *folder = strata_proc_get_folder (self->pid);
  g_autofree char *path =
      *self->lineage != '\0' ? g_strdup_printf ("%s/%s.er", session->path, self->lineage) : g_strdup (session->path);
  StrataImageFacts facts = { self->pid, self->parent, self->is_fork ? "(fork)" : self->command, folder,
                             given->start / 1000 * 1000 };

  self->writer = strata_writer_new (path, &facts, &session->write_error);
  self->samples = strata_samples_new (self->writer, self->pid);
  self->end = facts.start;
  if (session->fault_rings != NULL)
    strata_writer_declare (self->writer, STRATA_OUT_FAULTS);
}

StrataImage *
strata_image_new (StrataSession *session, StrataImage *parent, const StrataImageFacts *facts, gboolean is_fork)
{
  StrataImage *self = g_new0 (StrataImage, 1);

  self->session = session;
  self->pid = facts->pid;
  self->parent = facts->parent;
  self->lineage = make_lineage (session, parent, is_fork);
  self->command = g_strdup (facts->command);
  self->is_fork = is_fork;
  self->wait_status = -1;
  self->mappings = strata_mappings_new ();
  self->tasks = g_ptr_array_new ();
  self->is_stream = g_byte_array_new ();
  if (is_fork && parent != NULL)
    {
      self->is_traced = parent->is_traced;
      self->stack_start = parent->stack_start;
    }
  open_files (self, facts);
  g_ptr_array_add (session->images, self);
  g_hash_table_insert (session->live_images, GINT_TO_POINTER (self->pid), self);
  return self;
}

void
strata_image_free (StrataImage *self)
{
  g_array_unref (self->mappings);
  g_ptr_array_unref (self->tasks);
  g_byte_array_unref (self->is_stream);
  g_free (self->lineage);
  g_free (self->command);
  g_free (self);
}

gboolean
strata_image_has_stack (const StrataImage *self, guint64 stack_start)
{
  return self->stack_start == 0 || stack_start == 0
         || ABS ((gint64) (self->stack_start - stack_start)) <= STACK_START_SLACK;
}

void
strata_image_flush (StrataImage *self)
{
  gint64 settled = self->end;

  for (guint i = 0; i < self->tasks->len; i++)
    {
      gint64 until = strata_task_settle (self->tasks->pdata[i], FALSE);

      settled = MIN (settled, until);
    }
  strata_samples_write (self->samples, settled);
  strata_writer_flush (self->writer);
}

gboolean
strata_image_learn_outcome (StrataImage *self)
{
  siginfo_t info = { 0 };

  if (waitid (P_PID, self->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0)
    return TRUE;
  if (info.si_pid != 0)
    self->wait_status = info.si_code == CLD_EXITED ? W_EXITCODE (info.si_status, 0) : info.si_status;
  return info.si_pid != 0;
}

static void
note_outcome (StrataImage *self)
{
  gint64 unread = MAX (self->kernel_bytes[0] - self->traced_bytes[0], 0);
  gint64 unwritten = MAX (self->kernel_bytes[1] - self->traced_bytes[1], 0);

  if (self->session->preloads && !self->is_traced)
    strata_writer_note (self->writer, NULL, "untraced");
  else if (self->is_announced && self->session->options->io)
    strata_writer_note (self->writer, NULL,
                        "io-check\t%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT,
                        self->kernel_bytes[0], self->kernel_bytes[1], unread, unwritten);
  if (self->wait_status >= 0 && WIFSIGNALED (self->wait_status))
    strata_writer_note (self->writer, NULL, "signal\t%d", WTERMSIG (self->wait_status));
  else if (self->wait_status >= 0)
    strata_writer_note (self->writer, NULL, "exit\t%d", WEXITSTATUS (self->wait_status));
}

static void
close_image (StrataImage *self, const char *event, const char *attributes)
{
  while (self->tasks->len > 0)
    strata_task_end (self->tasks->pdata[self->tasks->len - 1]);
  note_outcome (self);
  strata_samples_finish (self->samples, self->end);
  strata_writer_finish (self->writer, event, self->end, attributes);
  g_clear_pointer (&self->samples, strata_samples_free);
  g_clear_pointer (&self->writer, strata_writer_free);
  g_hash_table_remove (self->session->live_images, GINT_TO_POINTER (self->pid));
}

void
strata_image_end (StrataImage *self)
{
  close_image (self, "exit", "");
}

/* The exec itself was not seen, so it is put just after the last sign of the old program. */
static StrataSighting
estimate_exec (const StrataImage *self, const StrataTask *task, const StrataSighting *now)
{
  const StrataSighting *last = strata_timesheet_get_last (task->timesheet);
  StrataSighting between = { MAX (self->end, task->last_message), last->counters, last->cpu };
  double share = (double) (between.time - last->time) / (double) MAX (now->time - last->time, 1);

  share = CLAMP (share, 0, 1);
  between.counters.cpu += (gint64) (share * (double) MAX (now->counters.cpu - last->counters.cpu, 0));
  between.counters.queued += (gint64) (share * (double) MAX (now->counters.queued - last->counters.queued, 0));
  between.counters.voluntary_switches = now->counters.voluntary_switches;
  return between;
}

StrataImage *
strata_image_exec (StrataImage *self, const char *command, const StrataSighting *now)
{
  StrataTask *task = g_hash_table_lookup (self->session->tasks, GINT_TO_POINTER (self->pid));
  StrataSighting exec = task != NULL ? estimate_exec (self, task, now) : *now;
  StrataImageFacts facts = { self->pid, self->parent, command, .start = exec.time };
  StrataImage *next;

  if (task != NULL)
    strata_task_advance (task, &exec);
  close_image (self, "exec_start", "variant=\"exec\" lineage=\"\" follow=\"1\"");
  next = strata_image_new (self->session, self, &facts, FALSE);
  strata_task_new (next, next->pid, NULL, exec.time, &exec.counters);
  return next;
}
