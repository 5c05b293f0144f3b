#include "readers/strata/call-pool.h"

#include "base/sort.h"

#define FEWEST_CALLS 16
#define MOST_STACKS 16
/* The window is so many times longer as a recording has this many calls, up to a limit. */
#define SHORTEST_WINDOW 1000000
#define CALLS_PER_WINDOW 2000000
#define LONGEST_WINDOW 50000000
/* Calls with many stacks are thinned out to about this many in a recording. */
#define MOST_SPANS 400000

void
strata_call_pool_init (StrataCallPool *self, GArray *result, const GArray *breaks, guint64 n_calls_in_all)
{
  self->result = result;
  self->breaks = breaks;
  self->window = (gint64) MIN (SHORTEST_WINDOW * (1 + n_calls_in_all / CALLS_PER_WINDOW), LONGEST_WINDOW);
  self->thinning = MIN (1 + n_calls_in_all / MOST_SPANS, STRATA_MAX_BLOCK_ROWS);
  self->n_calls = 0;
}

static void
append (StrataCallPool *self, gint64 start, gint64 end, guint32 stack, StrataStretchFlags flags)
{
  StrataStretch stretch = { start, end, 0, stack, self->core, STRATA_ACTIVITY_SLEEP, STRATA_STRETCH_BRIEF | flags };

  g_array_append_val (self->result, stretch);
}

/* Keeps each stack's time exact. Returns FALSE if there are too many. */
static gboolean
append_sums (StrataCallPool *self)
{
  guint32 stacks[MOST_STACKS];
  gint64 sums[MOST_STACKS] = { 0 }, time = self->end;
  guint n_stacks = 0;

  for (guint i = 0; i < self->n_calls; i++)
    {
      guint at = 0;

      while (at < n_stacks && stacks[at] != self->calls[i].stack)
        at++;
      if (at == MOST_STACKS)
        return FALSE;
      n_stacks = MAX (n_stacks, at + 1);
      stacks[at] = self->calls[i].stack;
      sums[at] += self->calls[i].length;
      time -= self->calls[i].length;
    }
  for (guint i = 0; i < n_stacks; time += sums[i++])
    append (self, time, time + sums[i], stacks[i], STRATA_STRETCH_ESTIMATED);
  return TRUE;
}

/* Cuts the calls' time into equal parts. Each gets the stack of a moment in it, which the times pick as if at random.
 */
static void
append_samples (StrataCallPool *self)
{
  guint n_parts = MAX (self->n_calls / self->thinning, 1), next = 0;
  gint64 total = 0, passed = 0;

  for (guint i = 0; i < self->n_calls; i++)
    total += self->calls[i].length;
  for (guint part = 0; part < n_parts; part++)
    {
      gint64 start = total * part / n_parts, end = total * (part + 1) / n_parts;
      guint64 chance = (guint64) (self->end + part) * 0x9e3779b97f4a7c15 >> 40;
      gint64 moment = start + (gint64) ((guint64) (end - start) * chance >> 24);

      while (next + 1 < self->n_calls && passed + self->calls[next].length <= moment)
        passed += self->calls[next++].length;
      append (self, self->end - total + start, self->end - total + end, self->calls[next].stack,
              STRATA_STRETCH_ESTIMATED);
    }
}

void
strata_call_pool_close (StrataCallPool *self)
{
  gboolean is_thick = self->n_calls >= FEWEST_CALLS, is_summed = is_thick && append_sums (self);

  if (is_thick && !is_summed && self->thinning > 1)
    append_samples (self);
  else if (!is_summed)
    for (guint i = 0; i < self->n_calls; i++)
      append (self, self->calls[i].start, self->calls[i].start + self->calls[i].length, self->calls[i].stack, 0);
  self->n_calls = 0;
}

void
strata_call_pool_reopen (StrataCallPool *self, const StrataStretch *call)
{
  const gint64 *breaks = (const gint64 *) self->breaks->data;
  gsize n = self->breaks->len, n_before = n > 0 ? strata_count_at_most (breaks, n, sizeof *breaks, call->start) : 0;

  strata_call_pool_close (self);
  self->limit = MIN (call->start + self->window, n_before < n ? breaks[n_before] : G_MAXINT64);
  self->core = call->core;
}
