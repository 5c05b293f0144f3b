/* Finds a long stretch of time in which a parallel program has only one thread at work. */
#include "analysis/findings/rules.h"
#include "analysis/views/list.h"
#include "base/units.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

#define MAX_BINS 100
#define MIN_BIN_NS 2000000
#define TICKS_PER_BIN 4
/* Each thread's bins take 800 bytes. */
#define MAX_THREADS 20000

typedef struct
{
  StrataRange range;
  gint64 width;
  guint n_bins;
  gssize *busy; /* [thread][bin]: ns that it ran, or was ready to */
} BusyTimes;

static void
add_busy_time (StrataBatch *batch, gpointer data)
{
  BusyTimes *self = data;
  const gint64 *activities = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *threads = strata_batch_get_field (batch, STRATA_FIELD_THREAD);
  const gint64 *ends = strata_batch_get_field (batch, STRATA_FIELD_TIME);
  const gint64 *durations = strata_batch_get_field (batch, STRATA_FIELD_DURATION);
  const gint64 *amounts = strata_batch_get_field (batch, STRATA_FIELD_AMOUNT);

  for (guint i = 0; i < batch->n_events; i++)
    {
      gint64 end = MIN (ends[i], self->range.end) - self->range.start;
      gint64 start = MAX (ends[i] - durations[i] - amounts[i] - self->range.start, 0);

      if (activities[i] > STRATA_ACTIVITY_TRAP && activities[i] != STRATA_ACTIVITY_WAIT_CPU)
        continue;
      for (gint64 bin = start / self->width; bin < self->n_bins && bin * self->width < end; bin++)
        g_atomic_pointer_add (&self->busy[threads[i] * self->n_bins + bin],
                              MIN (end, (bin + 1) * self->width) - MAX (start, bin * self->width));
    }
}

/* Returns how many threads were busy in @bin for over a quarter as long as the busiest, and sets *@busiest. */
static guint
count_busy_threads (const BusyTimes *self, guint n_threads, guint bin, guint *busiest)
{
  guint n_busy = 0;

  *busiest = 0;
  for (guint thread = 1; thread < n_threads; thread++)
    if (self->busy[thread * self->n_bins + bin] > self->busy[*busiest * self->n_bins + bin])
      *busiest = thread;
  for (guint thread = 0; thread < n_threads; thread++)
    n_busy += self->busy[thread * self->n_bins + bin] > self->busy[*busiest * self->n_bins + bin] / 4;
  return n_busy;
}

/* One thread that hands over to another does not make a bin parallel. */
static gboolean
has_overlap (const BusyTimes *self, guint n_threads, guint bin)
{
  gint64 sum = 0;

  for (guint thread = 0; thread < n_threads; thread++)
    sum += self->busy[thread * self->n_bins + bin];
  return sum > self->width + self->width / 10;
}

static void
report_serial_phase (StrataRuleContext *context, guint thread, StrataRange phase, gint64 resolution)
{
  gint64 length = phase.end - phase.start;
  const char *sentence = strata_rule_context_printf (
      context, _ ("From %s to %s, %s of the run, only %s was working."),
      strata_rule_context_take (context, strata_format_time (phase.start, resolution)),
      strata_rule_context_take (context, strata_format_time (phase.end, resolution)),
      strata_rule_context_format_share (context, length, strata_rule_context_get_elapsed (context)),
      strata_profile_get_thread_label (context->profile, thread));

  strata_rule_context_add (context,
                           (StrataFinding){ "serial-phase", NULL, sentence,
                                            _ ("More threads cannot shorten this part: speed it up, or share it out."),
                                            length, &strata_functions_view, .range = phase, .elapsed = length });
}

/* A server works when it is asked to, and has no phases. */
static gboolean
is_server (const StrataProfile *profile, guint32 thread)
{
  guint n;
  const StrataWait *waits = strata_waits_list_of_thread (profile->waits, thread, &n);

  for (guint i = 0; i < n; i++)
    if (waits[i].reason == STRATA_AWAITS_CONNECTION)
      return TRUE;
  return strata_profile_get_thread (profile, thread)->has_event_loop;
}

void
strata_find_serial_phase (StrataRuleContext *context)
{
  guint n_threads = context->profile->threads->len, n_parallel = 0, n_alone = 0, alone = 0;
  BusyTimes self = { context->range, MAX (strata_rule_context_get_elapsed (context) / MAX_BINS, MIN_BIN_NS) };
  StrataRange longest = { 0 };
  guint longest_thread = 0;

  for (guint i = 0; i < context->profile->processes->len; i++)
    self.width = MAX (self.width, TICKS_PER_BIN * strata_profile_get_process (context->profile, i)->tick);
  self.n_bins = strata_rule_context_get_elapsed (context) / self.width;
  /* Summed runs did not share a clock, and a filter can make any thread look alone. */
  if (n_threads < 2 || n_threads > MAX_THREADS || context->profile->runs->len > 1
      || strata_query_get_filter (context->query) != NULL)
    return;

  g_autofree gssize *busy = self.busy = g_new0 (gssize, (gsize) n_threads * self.n_bins + 1);
  if (!strata_rule_context_scan (context, STRATA_KIND_CLOCK, add_busy_time, &self))
    return;
  for (guint bin = 0; bin < self.n_bins; bin++)
    {
      guint busiest, n_busy = count_busy_threads (&self, n_threads, bin, &busiest);
      gboolean works = busy[busiest * self.n_bins + bin] >= self.width / 10;
      gint64 end = self.range.start + (bin + 1) * self.width;

      n_parallel += n_busy > 1 && has_overlap (&self, n_threads, bin);
      n_alone = !works || n_busy != 1 ? 0 : busiest == alone ? n_alone + 1 : 1;
      alone = busiest;
      if (n_alone * self.width > longest.end - longest.start)
        {
          longest = (StrataRange){ end - n_alone * self.width, end };
          longest_thread = busiest;
        }
    }
  if (n_parallel >= MAX (self.n_bins / 10, 2)
      && strata_rule_context_is_significant (context, longest.end - longest.start, 30)
      && !is_server (context->profile, longest_thread))
    report_serial_phase (context, longest_thread, longest, self.width);
}
