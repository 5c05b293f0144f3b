#include "readers/common/span-builder.h"

#include "base/sort.h"
#include "readers/common/span-amounts.h"
#include "readers/common/span-ticks.h"

/* A thread cannot block for less than this. */
#define SHORTEST_BLOCK 2000
/* What a stop by the recorder may take. */
#define LONGEST_STOP 300000
/* Half the time between polls: how long a state that one of them saw is taken to have gone on. */
#define HALF_POLL 5000000
/* A wait that polls saw outside calls makes it likely that there are others this near. */
#define NEARBY 100000000
/* The kernel counts system time in ticks, so its share is taken over this much CPU time. */
#define SYSTEM_WINDOW 30000000
/* The step in which /proc reports it. */
#define SYSTEM_STEP 10000000

typedef struct
{
  const StrataThreadHistory *history;
  StrataTimePieces pieces;
  GArray *spans;
  gint64 time;
  guint era;
  GArray *shares; /* StrataTickShare */
  guint share;
  gint64 position;    /* in the shares */
  GArray *usages;     /* StrataCounts that have usage, after one of zeros */
  guint usage;        /* the first that is not before the end of the current piece */
  GArray *unwrapped;  /* StrataStretch: the waits that no call explains */
  double stop_credit; /* how much of the time of a stop in a system call is system time */
} Builder;

static const StrataEra *
get_era (const Builder *self, guint index)
{
  return &g_array_index (self->history->eras, StrataEra, index);
}

static void
append_span (GArray *spans, StrataStateSpan span, gboolean may_join)
{
  StrataStateSpan *last = may_join && spans->len > 0 ? &g_array_index (spans, StrataStateSpan, spans->len - 1) : NULL;

  /* A wait stays one span, though the thread may wake on another core. */
  if (last != NULL && last->activity == span.activity && last->stack == span.stack && last->address == span.address
      && last->may_be_system == span.may_be_system
      && (!strata_activity_is_on_cpu (span.activity)
          || (last->core == span.core && last->is_estimated == span.is_estimated)))
    {
      last->end = span.end;
      last->is_estimated |= span.is_estimated;
    }
  else
    g_array_append_val (spans, span);
}

static void
add_span (Builder *self, gint64 length, StrataStateSpan span)
{
  if (length <= 0)
    return;
  span.end = self->time + length;
  append_span (self->spans, span, self->time != get_era (self, self->era)->start);
  self->time = span.end;
}

static const StrataTickShare *
get_share (Builder *self)
{
  const GArray *shares = self->shares;

  while (self->share + 1 < shares->len && g_array_index (shares, StrataTickShare, self->share).end <= self->position)
    self->share++;
  return shares->len > 0 ? &g_array_index (shares, StrataTickShare, self->share) : NULL;
}

static guint32
get_running_stack (Builder *self)
{
  const StrataTickShare *share = get_share (self);
  const StrataEra *era = get_era (self, self->era);
  gint64 era_end = self->era + 1 < self->history->eras->len ? era[1].start : G_MAXINT64;

  return share != NULL && share->tick != NULL && share->tick->time >= era->start && share->tick->time < era_end
             ? share->tick->stack
             : era->unsampled_stack;
}

static gboolean
is_stop_in_kernel (const StrataTick *tick)
{
  return tick != NULL && tick->is_at_stop && tick->is_system && !tick->is_in_tracing;
}

/* A stop takes hold at the next system call, if one comes before the interrupt does. So stops find a thread with
 * frequent calls in the kernel too often, and the kernel's own count is the limit. */
static double
compute_stop_credit (const Builder *self)
{
  const StrataCounts *usage = &g_array_index (self->usages, StrataCounts, self->usages->len - 1);
  gint64 start = 0, claimed = 0;

  for (guint i = 0; i < self->shares->len; i++)
    {
      const StrataTickShare *share = &g_array_index (self->shares, StrataTickShare, i);

      claimed += is_stop_in_kernel (share->tick) && share->tick->time <= usage->time ? share->end - start : 0;
      start = share->end;
    }

  gint64 most = MAX (usage->system, 0) + SYSTEM_STEP;
  return claimed > most ? (double) most / (double) claimed : 1;
}

static void
add_cpu (Builder *self, const StrataTimePiece *piece, StrataStateSpan span)
{
  if (!strata_piece_is_sampled (&self->pieces, piece))
    {
      span.activity = STRATA_ACTIVITY_SYSTEM;
      add_span (self, piece->cpu, span);
      return;
    }
  for (gint64 end = self->position + piece->cpu; self->position < end;)
    {
      const StrataTickShare *share = get_share (self);
      const StrataTick *tick = share->tick;
      gint64 length = MIN (share->end, end) - self->position;
      gint64 system = tick != NULL && tick->is_system ? length : 0;

      g_assert (length > 0);
      if (self->stop_credit < 1 && is_stop_in_kernel (tick))
        system = (gint64) ((double) length * self->stop_credit);
      span.stack = tick != NULL ? tick->stack : get_era (self, self->era)->unsampled_stack;
      span.activity = STRATA_ACTIVITY_USER;
      span.may_be_system = tick == NULL || !tick->knows_system;
      add_span (self, length - system, span);
      span.activity = STRATA_ACTIVITY_SYSTEM;
      span.may_be_system = FALSE;
      add_span (self, system, span);
      self->position += length;
    }
}

/* What the counters rose by, between the readings around @time. */
static StrataCounts
get_usage_around (Builder *self, gint64 time, gint64 *since)
{
  const StrataCounts *all = (const StrataCounts *) self->usages->data;

  while (self->usage + 1 < self->usages->len && all[self->usage].time < time)
    self->usage++;

  const StrataCounts *after = &all[self->usage], *before = &all[self->usage > 0 ? self->usage - 1 : 0];
  *since = before->time;
  return (StrataCounts){ after->time, .major_faults = after->major_faults - before->major_faults,
                         .n_blocks = after->n_blocks - before->n_blocks };
}

static gboolean
is_mostly_faulting (const StrataCounts *usage)
{
  return usage->major_faults > 0 && 2 * usage->major_faults >= usage->n_blocks;
}

static StrataStateSpan
describe_wait (Builder *self, const StrataStretch *reason, const StrataTimePiece *piece, gboolean is_estimated)
{
  StrataStateSpan span = { 0, reason->address, reason->stack, piece->core, reason->activity, is_estimated };
  gint64 since;

  /* A fault inside a system call looks like any wait for the disk, until it has been counted. */
  if (reason->flags & STRATA_STRETCH_MAY_FAULT)
    {
      StrataCounts usage = get_usage_around (self, MAX (piece->end, reason->end + 1), &since);

      span.activity = is_mostly_faulting (&usage) ? STRATA_ACTIVITY_KERNEL_FAULT : span.activity;
    }
  return span;
}

static gboolean
is_fault (const StrataStretch *wait)
{
  return (wait->activity >= STRATA_ACTIVITY_TEXT_FAULT && wait->activity <= STRATA_ACTIVITY_KERNEL_FAULT)
         || (wait->flags & STRATA_STRETCH_MAY_FAULT);
}

static const StrataStretch *
find_nearest_unwrapped (const Builder *self, gint64 time)
{
  const StrataStretch *waits = (const StrataStretch *) self->unwrapped->data;
  gsize n = self->unwrapped->len, n_before = n > 0 ? strata_count_at_most (&waits->start, n, sizeof *waits, time) : 0;
  const StrataEra *era = get_era (self, self->era);
  const StrataStretch *before = n_before > 0 && waits[n_before - 1].start >= era->start ? &waits[n_before - 1] : NULL;
  const StrataStretch *after = n_before < n ? &waits[n_before] : NULL;

  if (after != NULL && self->era + 1 < self->history->eras->len && after->start >= era[1].start)
    after = NULL;
  return after == NULL || (before != NULL && time - before->end <= after->start - time) ? before : after;
}

static gboolean
has_call_between (const Builder *self, gint64 start, gint64 end)
{
  const StrataStretch *calls = (const StrataStretch *) self->history->calls->data;
  gsize n = self->history->calls->len,
        n_before = n > 0 ? strata_count_at_most (&calls->start, n, sizeof *calls, end) : 0;

  return n_before > 0 && calls[n_before - 1].end > start;
}

/* For time off the CPU, outside calls, that no poll has seen. Returns FALSE if the thread does not seem to have
 * blocked: a hypervisor, an interrupt or the recorder took that time. */
static gboolean
guess_wait (Builder *self, const StrataTimePiece *piece, gint64 length, StrataStateSpan *span)
{
  static const StrataStretch unknown = { .activity = STRATA_ACTIVITY_SLEEP };
  static const StrataStretch unknown_fault = { .activity = STRATA_ACTIVITY_DATA_FAULT };
  const StrataStretch *nearest = find_nearest_unwrapped (self, piece->end);
  gboolean is_near = nearest != NULL && nearest->start - NEARBY < piece->end && nearest->end + NEARBY > piece->end;
  gint64 since;
  StrataCounts usage = get_usage_around (self, piece->end, &since);

  if (piece->touches_stop && (piece->mode == STRATA_MODE_OFF || length <= LONGEST_STOP))
    return FALSE;
  if (piece->mode == STRATA_MODE_UNKNOWN && piece->end <= usage.time
      && (length < SHORTEST_BLOCK || usage.n_blocks <= 0
          || (usage.major_faults <= 0 && !is_near && has_call_between (self, since, usage.time))))
    return FALSE;
  if (is_mostly_faulting (&usage))
    nearest = nearest != NULL && is_fault (nearest) ? nearest : &unknown_fault;
  else if (nearest == NULL || (!is_near && self->history->calls->len > 0)
           || (usage.major_faults <= 0 && is_fault (nearest) && !(nearest->flags & STRATA_STRETCH_MAY_FAULT)))
    nearest = &unknown;
  *span = describe_wait (self, nearest, piece, TRUE);
  return TRUE;
}

/* A call does not notice that its thread was stopped, or that it met a page fault. */
static gboolean
overrules_call (const StrataStretch *wait)
{
  return wait != NULL && ((wait->flags & STRATA_STRETCH_OWN_REASON) || wait->activity == STRATA_ACTIVITY_STOPPED);
}

/* How much of @blocked goes to a wait that lies next to the piece. */
static gint64
measure_overhang (const StrataTimePiece *piece, const StrataStretch *call, const StrataStretch *wait,
                  const StrataStretch *other, gint64 blocked)
{
  if (wait == NULL || (call != NULL && !overrules_call (wait)))
    return 0;
  blocked = other != NULL && (call == NULL || overrules_call (other)) ? (blocked + 1) / 2 : blocked;
  return call != NULL && call->activity != wait->activity && piece->mode == STRATA_MODE_UNKNOWN
             ? MIN (blocked, HALF_POLL)
             : blocked;
}

static void
add_piece (Builder *self, const StrataTimePiece *piece)
{
  const StrataThreadHistory *history = self->history;
  const StrataStretch *call = strata_stretch_at (history->calls, piece->call);
  const StrataStretch *wait = strata_stretch_at (history->waits, piece->wait);
  const StrataStretch *before = strata_stretch_at (history->waits, piece->before);
  const StrataStretch *after = strata_stretch_at (history->waits, piece->after);
  gboolean has_edges = piece->mode != STRATA_MODE_UNKNOWN;
  gboolean is_estimated = call != NULL ? (call->flags & STRATA_STRETCH_ESTIMATED) != 0 : !has_edges;
  gint64 blocked = piece->end - self->time - piece->cpu - piece->queued, first = 0, last = 0;
  StrataStateSpan plain = { .stack = call != NULL ? call->stack : 0,
                            .core = piece->core,
                            .is_estimated = is_estimated };
  StrataStateSpan queueing = plain, middle = plain;
  /* A call mostly works first and then waits, unless the wait is already under way. */
  gboolean works_first = before == NULL && wait == NULL && !piece->is_woken && (call != NULL || after == NULL);
  gboolean has_blocked = piece->mode == STRATA_MODE_UNKNOWN || piece->mode == STRATA_MODE_OFF;

  if (wait == NULL && has_blocked)
    {
      first = measure_overhang (piece, call, before, after, blocked);
      last = MIN (measure_overhang (piece, call, after, before, blocked), blocked - first);
    }
  blocked -= first + last;
  if (wait != NULL && (call == NULL || overrules_call (wait)))
    middle = describe_wait (self, wait, piece, TRUE);
  else if (call != NULL
           && (wait != NULL
               || (has_blocked && !(call->flags & (STRATA_STRETCH_BRIEF | STRATA_STRETCH_NEVER_BLOCKED))
                   && !piece->touches_stop)))
    middle = describe_wait (self, call, piece, is_estimated);
  else if (blocked == 0 || !has_blocked || call != NULL || !guess_wait (self, piece, blocked, &middle))
    middle.activity = STRATA_ACTIVITY_WAIT_CPU;

  /* A thread queues with the stack that it woke up in, or was preempted in. */
  queueing.activity = STRATA_ACTIVITY_WAIT_CPU;
  if (call == NULL && (piece->queued > 0 || middle.activity == STRATA_ACTIVITY_WAIT_CPU))
    queueing.stack = before != NULL && wait == NULL                                     ? before->stack
                     : middle.activity != STRATA_ACTIVITY_WAIT_CPU && middle.stack != 0 ? middle.stack
                                                                                        : get_running_stack (self);
  if (middle.activity == STRATA_ACTIVITY_WAIT_CPU)
    middle = queueing;

  if (first > 0)
    add_span (self, first, describe_wait (self, before, piece, TRUE));
  if (works_first)
    add_cpu (self, piece, plain);
  if (call == NULL || after == NULL)
    add_span (self, blocked, middle);
  add_span (self, piece->queued, queueing);
  if (!works_first)
    add_cpu (self, piece, plain);
  if (call != NULL && after != NULL)
    add_span (self, blocked, middle);
  if (last > 0)
    add_span (self, last, describe_wait (self, after, piece, TRUE));
  g_assert_cmpint (self->time, ==, piece->end);
}

/* Copies the spans from *@next on up to @end. A @share of their doubtful user time becomes system time. */
static void
copy_window (const Builder *self, GArray *result, guint *next, guint *next_era, gint64 end, double share)
{
  gint64 time =
      result->len > 0 ? g_array_index (result, StrataStateSpan, result->len - 1).end : self->history->life.start;

  for (; *next < self->spans->len && time < end;
       *next += time == g_array_index (self->spans, StrataStateSpan, *next).end)
    {
      StrataStateSpan span = g_array_index (self->spans, StrataStateSpan, *next);
      gint64 stop = MIN (span.end, end), system = span.may_be_system ? (gint64) (share * (double) (stop - time)) : 0;
      gboolean may_join = TRUE;

      for (; *next_era < self->history->eras->len && get_era (self, *next_era)->start <= time; ++*next_era)
        may_join = FALSE;
      span.may_be_system = FALSE;
      span.end = stop - system;
      if (span.end > time)
        append_span (result, span, may_join);
      may_join |= span.end > time;
      span.activity = STRATA_ACTIVITY_SYSTEM;
      span.end = time = stop;
      if (system > 0)
        append_span (result, span, may_join);
    }
}

typedef struct
{
  gint64 cpu;
  gint64 system;
  gint64 doubtful;
} CpuSums;

static CpuSums
sum_cpu (const Builder *self, guint first, gint64 start, gint64 end)
{
  CpuSums sums = { 0 };

  for (guint i = first; i < self->spans->len && start < end; i++)
    {
      const StrataStateSpan *span = &g_array_index (self->spans, StrataStateSpan, i);
      gint64 length = MIN (span->end, end) - start;

      sums.cpu += strata_activity_is_on_cpu (span->activity) ? length : 0;
      sums.system += span->activity == STRATA_ACTIVITY_SYSTEM ? length : 0;
      sums.doubtful += span->may_be_system ? length : 0;
      start += length;
    }
  return sums;
}

/* Most ticks cannot tell a page fault from user time. The kernel's own proportion says how much of that there was. */
static GArray *
add_unseen_system_time (const Builder *self)
{
  const StrataCounts *usages = (const StrataCounts *) self->usages->data, *from = usages;
  GArray *result = g_array_sized_new (FALSE, FALSE, sizeof (StrataStateSpan), self->spans->len);
  gint64 start = self->history->life.start, owed = 0;
  guint next = 0, next_era = 0;

  for (guint i = 0; i < self->usages->len; i++)
    {
      gboolean is_last = i + 1 == self->usages->len;
      gint64 end = is_last ? self->history->life.end : usages[i].time;
      gint64 system = MAX (usages[i].system - from->system, 0), ticked = system + MAX (usages[i].user - from->user, 0);

      if (!is_last && (usages[i].cpu - from->cpu < SYSTEM_WINDOW || end <= start))
        continue;

      CpuSums sums = sum_cpu (self, next, start, end);
      owed += ticked > 0 ? (gint64) ((double) sums.cpu * (double) system / (double) ticked) - sums.system : 0;

      gint64 added = CLAMP (owed, 0, sums.doubtful);
      copy_window (self, result, &next, &next_era, end, added > 0 ? (double) added / (double) sums.doubtful : 0);
      owed = CLAMP (owed - added, -SYSTEM_WINDOW, SYSTEM_WINDOW / 4);
      start = end;
      from = &usages[i];
    }
  return result;
}

static void
list_usages_and_unwrapped (Builder *self)
{
  const StrataThreadHistory *history = self->history;

  g_array_append_vals (self->usages, &(StrataCounts){ history->life.start }, 1);
  for (guint i = 0; i < history->counts->len; i++)
    if (g_array_index (history->counts, StrataCounts, i).flags & STRATA_COUNTS_USAGE)
      g_array_append_vals (self->usages, &g_array_index (history->counts, StrataCounts, i), 1);
  for (guint i = 0; i < history->waits->len; i++)
    {
      const StrataStretch *wait = strata_stretch_at (history->waits, i);

      if ((wait->flags & STRATA_STRETCH_OWN_REASON) && wait->activity != STRATA_ACTIVITY_STOPPED)
        g_array_append_vals (self->unwrapped, wait, 1);
    }
}

GArray *
strata_build_spans (const StrataThreadHistory *history)
{
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (StrataStateSpan));
  g_autoptr (GArray) usages = g_array_new (FALSE, FALSE, sizeof (StrataCounts));
  g_autoptr (GArray) unwrapped = g_array_new (FALSE, FALSE, sizeof (StrataStretch));
  Builder self = { history, .spans = spans, .time = history->life.start, .usages = usages, .unwrapped = unwrapped };

  g_assert (history->eras->len > 0);
  list_usages_and_unwrapped (&self);
  strata_time_pieces_init (&self.pieces, history);
  strata_time_pieces_share_counts (&self.pieces);
  self.shares = strata_time_pieces_share_ticks (&self.pieces);
  self.stop_credit = compute_stop_credit (&self);
  for (guint i = 0; i < self.pieces.pieces->len; i++)
    {
      while (self.era + 1 < history->eras->len && get_era (&self, self.era + 1)->start <= self.time)
        self.era++;
      add_piece (&self, strata_time_pieces_get (&self.pieces, i));
    }
  g_array_unref (self.shares);
  strata_time_pieces_clear (&self.pieces);
  return add_unseen_system_time (&self);
}
