#include "record/blame.h"

#define SHORT_WAIT_US 500
#define RECENT_SHARES 16

#define US(ns) ((ns) / 1000)

typedef struct
{
  StrataDoing doing;
  gint64 start; /* in microseconds */
  gint64 end;
} Wait;

struct _StrataBlame
{
  GArray *waits;
  StrataDoing last_reason;
  StrataDoing last_fault;
  gint64 longest_hint; /* since the last sighting */
  gint64 hinted;       /* their sum */
};

StrataBlame *
strata_blame_new (void)
{
  StrataBlame *self = g_new0 (StrataBlame, 1);

  self->waits = g_array_new (FALSE, FALSE, sizeof (Wait));
  self->last_reason.state = STRATA_STATE_SLEEP;
  self->last_fault.state = STRATA_STATE_DATA_FAULT;
  return self;
}

void
strata_blame_free (StrataBlame *self)
{
  g_array_unref (self->waits);
  g_free (self);
}

gboolean
strata_doing_equal (const StrataDoing *a, const StrataDoing *b)
{
  return a->state == b->state && a->reason == b->reason && a->stack == b->stack && a->lock == b->lock;
}

void
strata_blame_add_wait (StrataBlame *self, gint64 start, gint64 end, const StrataDoing *doing)
{
  Wait wait = { *doing, US (start), US (end) };

  g_array_append_val (self->waits, wait);
  strata_blame_add_hint (self, end - start, doing);
}

void
strata_blame_add_hint (StrataBlame *self, gint64 length, const StrataDoing *doing)
{
  if (length > self->longest_hint && doing->stack != self->last_reason.stack)
    self->last_reason = *doing;
  self->longest_hint = MAX (self->longest_hint, length);
  self->hinted += length;
}

/* Many short waits of one kind become one share, so that the recording stays small. */
static void
add_share (GArray *shares, const StrataDoing *doing, gint64 weight)
{
  StrataShare share = { *doing, weight };

  if (weight <= 0)
    return;
  for (guint i = shares->len - MIN (shares->len, RECENT_SHARES); weight < SHORT_WAIT_US && i < shares->len; i++)
    if (strata_doing_equal (&g_array_index (shares, StrataShare, i).doing, doing))
      {
        g_array_index (shares, StrataShare, i).length += weight;
        return;
      }
  g_array_append_val (shares, share);
}

/* Moves the reported waits since the last sighting to @shares. Returns their length. */
static gint64
collect_waits (StrataBlame *self, const StrataSighting *last, const StrataSighting *now, GArray *shares)
{
  gint64 to = US (now->time), total = 0;
  /* A call does not notice that its thread was stopped. */
  gint64 from = last->is_blocked && last->doing.state == STRATA_STATE_STOPPED ? to : US (last->time);
  gboolean is_reported = FALSE, has_returned = FALSE;
  guint n_past = 0;

  for (guint i = 0; i < self->waits->len; i++)
    {
      const Wait *wait = &g_array_index (self->waits, Wait, i);
      gint64 overlap = MAX (MIN (wait->end, to) - MAX (wait->start, from), 0);

      add_share (shares, &wait->doing, overlap);
      total += overlap;
      is_reported |= wait->start == US (now->since);
      has_returned |= wait->end > from && wait->start <= from;
      n_past += n_past == i && wait->end <= to;
    }
  g_array_remove_range (self->waits, 0, n_past);
  if (now->is_blocked && now->since != 0 && !is_reported)
    {
      gint64 overlap = MAX (to - MAX (US (now->since), from), 0);

      add_share (shares, &now->doing, overlap);
      total += overlap;
    }
  /* It was woken, and queues for a CPU: the call that it waited in has yet to return and be reported. */
  if (last->is_blocked && last->since != 0 && !has_returned && !now->is_blocked)
    {
      add_share (shares, &last->doing, to - from);
      total += to - from;
    }
  return total;
}

/* A fast disk serves a page fault between two looks. It is counted, though, and so is each time the thread blocks. */
static gint64
estimate_faulting (const StrataBlame *self, const StrataCounters *last, const StrataCounters *now, gint64 unseen)
{
  gint64 n_faults = now->major_faults - last->major_faults;
  gint64 n_blocks = now->voluntary_switches - last->voluntary_switches;

  return n_faults > 0 ? MAX (unseen - US (self->hinted), 0) * n_faults / MAX (n_blocks, n_faults) : 0;
}

/* Fills @shares with spans that add up to @blocked. */
static void
explain (StrataBlame *self, const StrataSighting *last, const StrataSighting *now, gint64 blocked, GArray *shares)
{
  gboolean at_start = last->is_blocked && last->since == 0;
  gboolean was_stopped = at_start && last->doing.state == STRATA_STATE_STOPPED;
  gboolean at_end = now->is_blocked && now->since == 0 && !was_stopped;
  gint64 total = collect_waits (self, last, now, shares);
  gint64 unexplained = MAX (blocked - total, 0), booked = 0, weight = 0;
  StrataShare first = { last->doing, at_start ? unexplained / (at_end ? 2 : 1) : 0 };

  /* A fault inside a system call looks like any wait for the disk, until it has been counted. */
  if (first.doing.reason == STRATA_REASON_DISK && now->counters.major_faults > last->counters.major_faults)
    first.doing = self->last_reason = (StrataDoing){ STRATA_STATE_KERNEL_FAULT, .stack = first.doing.stack };
  if (first.length > 0)
    g_array_prepend_val (shares, first);
  if (at_end)
    add_share (shares,
               first.doing.state == STRATA_STATE_KERNEL_FAULT && now->doing.reason == STRATA_REASON_DISK ? &first.doing
                                                                                                         : &now->doing,
               unexplained - first.length);
  else if (!at_start)
    {
      gint64 faulting = estimate_faulting (self, &last->counters, &now->counters, unexplained);

      add_share (shares, &self->last_fault, faulting);
      add_share (shares, &self->last_reason, unexplained - faulting);
    }

  total += unexplained;
  for (guint i = 0; i < shares->len; i++)
    {
      StrataShare *share = &g_array_index (shares, StrataShare, i);

      weight += share->length;
      share->length = (gint64) ((double) weight / (double) total * (double) blocked + 0.5) - booked;
      booked += share->length;
    }
}

GArray *
strata_blame_divide (StrataBlame *self, const StrataSighting *last, const StrataSighting *now, gint64 blocked)
{
  GArray *shares = g_array_new (FALSE, FALSE, sizeof (StrataShare));

  explain (self, last, now, blocked, shares);
  if (now->is_blocked
      && (self->last_reason.stack != now->doing.stack || self->last_reason.state != STRATA_STATE_KERNEL_FAULT))
    self->last_reason = now->doing;
  if (self->last_reason.state >= STRATA_STATE_TEXT_FAULT && self->last_reason.state <= STRATA_STATE_KERNEL_FAULT)
    self->last_fault = self->last_reason;
  self->longest_hint = self->hinted = 0;
  return shares;
}
