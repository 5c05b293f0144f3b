#include "analysis/waits/path-sums.h"

#include "analysis/query/scan.h"
#include "analysis/waits/main-doings.h"

/* A step's spans come one after another, so only the current step needs a tally. */
typedef struct
{
  StrataPathSums *result;
  StrataSites sites;
  guint32 *doing_of; /* by stack: an id plus one, or 0 if it is not known yet */
  StrataInterner doings;
  gint64 *stack_times;
  gint64 *doing_times;
  GArray *touched; /* the stacks that have time */
  guint32 step;
} Summing;

static void
close_step (Summing *self)
{
  const guint32 *stacks = (const guint32 *) self->touched->data;
  guint32 best = self->touched->len > 0 ? stacks[0] : STRATA_NONE;

  for (guint i = 1; i < self->touched->len; i++)
    {
      gint64 lead = self->doing_times[self->doing_of[stacks[i]]] - self->doing_times[self->doing_of[best]];

      best = lead > 0 || (lead == 0 && self->stack_times[stacks[i]] > self->stack_times[best]) ? stacks[i] : best;
    }
  for (guint i = 0; i < self->touched->len; i++)
    self->stack_times[stacks[i]] = self->doing_times[self->doing_of[stacks[i]]] = 0;
  if (best != STRATA_NONE)
    self->result->steps[self->step].stack = best;
  self->touched->len = 0;
}

static void
tally (Summing *self, guint32 stack, gint64 time)
{
  if (self->doing_of[stack] == 0)
    self->doing_of[stack] =
        strata_interner_add (&self->doings, strata_sites_get_doing_key (&self->sites, stack), 0) + 1;
  if (self->stack_times[stack] == 0)
    g_array_append_val (self->touched, stack);
  self->stack_times[stack] += time;
  self->doing_times[self->doing_of[stack]] += time;
}

static void
add_time (StrataStepSums *sums, StrataActivity activity, StrataWaitEnding ending, gint64 time)
{
  if (!strata_activity_is_blocked (activity))
    *(strata_activity_is_on_cpu (activity) ? &sums->cpu : &sums->queued) += time;
  else
    *(ending == STRATA_ENDING_UNKNOWN || ending == STRATA_ENDING_NEVER ? &sums->unexplained : &sums->blocked) += time;
}

static void
add_spans (StrataBatch *batch, gpointer data)
{
  Summing *self = data;
  StrataPathSums *result = self->result;
  const gint64 *activities = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);
  const gint64 *threads = strata_batch_get_field (batch, STRATA_FIELD_THREAD);
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *waits = strata_batch_get_field (batch, STRATA_FIELD_WAIT);
  const gint64 *lengths = strata_batch_get_measure (batch, STRATA_MEASURE_DURATION);
  const gint64 *ends = strata_batch_get_piece_ends (batch);

  for (guint i = 0; i < batch->n_events; i++)
    {
      const StrataPathStep *current = &result->path->steps[self->step];
      gboolean stays = current->thread == threads[i] && ends[i] > current->time.start && ends[i] <= current->time.end;
      guint32 step = stays ? self->step : strata_critical_path_find_step (result->path, threads[i], ends[i]);
      const StrataWait *wait = strata_waits_get_by_field (self->sites.profile->waits, waits[i]);
      StrataWaitEnding ending =
          wait != NULL ? wait->ending : strata_wait_reason_get_ending (strata_activity_get_wait_reason (activities[i]));

      if (step == STRATA_NONE || lengths[i] <= 0)
        continue;
      if (step != self->step)
        close_step (self);
      self->step = step;
      tally (self, stacks[i], lengths[i]);
      add_time (&result->steps[step], activities[i], ending, lengths[i]);
      add_time (&result->total, activities[i], ending, lengths[i]);
      result->on_timers += ending == STRATA_ENDING_TIMER ? lengths[i] : 0;
    }
}

StrataPathSums *
strata_path_sums_compute (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  StrataProfile *profile = strata_query_get_profile (query);
  g_autoptr (StrataPathSums) self = g_new0 (StrataPathSums, 1);

  self->query = strata_query_narrow_to_path (query, cancellable, error);
  if (self->query == NULL || strata_query_load_paths (query, cancellable, error) == NULL)
    return NULL;
  self->path = strata_query_get_critical_path (query);
  self->steps = g_new0 (StrataStepSums, self->path->n_steps + 1);

  g_autofree guint32 *doing_of = g_new0 (guint32, profile->stacks.len);
  g_autofree gint64 *stack_times = g_new0 (gint64, profile->stacks.len),
                    *doing_times = g_new0 (gint64, profile->stacks.len + 1);
  g_autoptr (GArray) touched = g_array_new (FALSE, FALSE, sizeof (guint32));
  Summing summing = {
    self, strata_sites_for (self->query, STRATA_CLOCK_KINDS), doing_of, { 0 }, stack_times, doing_times, touched
  };
  gboolean finished = strata_scan_pieces_in_order (
      self->query, self->path->n_steps > 0 ? strata_query_get_events (self->query, STRATA_KIND_CLOCK, 0) : NULL,
      add_spans, &summing, cancellable, error);

  close_step (&summing);
  strata_interner_clear (&summing.doings);
  return finished ? g_steal_pointer (&self) : NULL;
}

void
strata_path_sums_free (StrataPathSums *self)
{
  g_clear_pointer (&self->query, strata_query_unref);
  g_free (self->steps);
  g_free (self);
}
