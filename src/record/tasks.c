#include "record/session.h"

StrataTask *
strata_task_new (StrataImage *image, int tid, StrataProbe *probe, gint64 start, const StrataCounters *counters)
{
  StrataTask *earlier = g_hash_table_lookup (image->session->tasks, GINT_TO_POINTER (tid));
  StrataTask *self = g_new0 (StrataTask, 1);

  if (earlier != NULL)
    strata_task_end (earlier);
  start = MAX (start / 1000 * 1000, image->writer->start);
  self->image = image;
  self->tid = tid;
  self->probe = probe != NULL ? probe : strata_probe_new (image->pid, tid);
  self->timesheet = strata_timesheet_new (start, counters != NULL ? counters : &(StrataCounters){ 0 });
  g_ptr_array_add (image->tasks, self);
  g_hash_table_insert (image->session->tasks, GINT_TO_POINTER (tid), self);
  strata_writer_note (image->writer, NULL, "thread\t%d\t%" G_GINT64_FORMAT, tid, start);
  return self;
}

gint64
strata_estimate_birth (const StrataSession *session, const StrataSighting *first)
{
  return MAX (first->time - first->counters.cpu - first->counters.queued, session->start);
}

void
strata_task_set_name (StrataTask *self, const char *name)
{
  if (strncmp (self->name, name, sizeof self->name - 1) == 0)
    return;
  memcpy (self->name, name, strnlen (name, sizeof self->name - 1));
  self->name[strnlen (name, sizeof self->name - 1)] = '\0';
  strata_writer_note (self->image->writer, self->name, "thread-name\t%d", self->tid);
}

/* The kernel and the preloaded library read the counters at slightly different moments and precisions. */
static void
keep_from_falling (StrataCounters *counters, const StrataCounters *before)
{
  gint64 *values = (gint64 *) counters;

  for (guint i = 0; i < sizeof *counters / sizeof *values; i++)
    values[i] = MAX (values[i], ((const gint64 *) before)[i]);
}

void
strata_task_advance (StrataTask *self, const StrataSighting *sighting)
{
  const StrataSighting *last = strata_timesheet_get_last (self->timesheet);
  StrataImage *image = self->image;
  StrataSighting now = *sighting;

  if (now.time < last->time)
    return;
  keep_from_falling (&now.counters, &last->counters);
  strata_samples_add_usage (image->samples, now.time, &last->counters, &now.counters);
  if (image->is_announced)
    {
      image->kernel_bytes[0] += now.counters.read_bytes - last->counters.read_bytes;
      image->kernel_bytes[1] += now.counters.written_bytes - last->counters.written_bytes;
    }
  image->end = MAX (image->end, now.time / 1000 * 1000);
  strata_timesheet_advance (self->timesheet, &now);
}

static void
write_span (const StrataDoing *doing, int cpu, gint64 start, gint64 end, gpointer data)
{
  StrataTask *self = data;
  StrataStamp stamp = { self->tid, cpu, end, doing->stack };

  strata_writer_span (self->image->writer, &stamp, doing, (int) ((end - start) / 1000));
  strata_samples_add_span (self->image->samples, doing->state, start, end);
}

gint64
strata_task_settle (StrataTask *self, gboolean all)
{
  return strata_timesheet_settle (self->timesheet, all, write_span, self);
}

void
strata_task_end (StrataTask *self)
{
  StrataSighting last = *strata_timesheet_get_last (self->timesheet);
  gint64 end;

  /* It was killed, or another thread ended the process. Its messages show that it ran for a little longer. */
  if (self->last_message > last.time)
    {
      last.counters.cpu += last.is_blocked ? 0 : self->last_message - last.time;
      last.time = self->last_message + 999;
      last.is_blocked = FALSE;
      strata_task_advance (self, &last);
    }
  end = strata_task_settle (self, TRUE);
  strata_writer_note (self->image->writer, NULL, "thread-end\t%d\t%" G_GINT64_FORMAT, self->tid, end);
  g_ptr_array_remove_fast (self->image->tasks, self);
  g_hash_table_remove (self->image->session->tasks, GINT_TO_POINTER (self->tid));
  strata_probe_free (self->probe);
  strata_timesheet_free (self->timesheet);
  g_free (self);
}
