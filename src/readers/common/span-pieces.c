#include "readers/common/span-pieces.h"

/* Counts that may lag are used only where nothing better has come for this long. */
#define LONGEST_WITHOUT_ANCHOR 20000000

typedef struct
{
  StrataTimePieces *result;
  const StrataThreadHistory *history;
  gint64 time;
  guint next_era, next_count, next_call, next_wait, next_switch, next_wakeup;
  GArray *open_calls; /* indices; the innermost is last */
  StrataTimePiece current;
  gint64 last_anchor;
  gboolean is_at_stop;
} Sweep;

static gboolean
is_anchor (const Sweep *self, guint index)
{
  const GArray *all = self->history->counts;
  const StrataCounts *counts = &g_array_index (all, StrataCounts, index);

  if (counts->flags & STRATA_COUNTS_EXACT)
    return TRUE;
  return self->current.mode == STRATA_MODE_UNKNOWN && self->current.wait == STRATA_NONE
         && (counts->time - self->last_anchor >= LONGEST_WITHOUT_ANCHOR || index + 1 == all->len)
         && (index + 1 == all->len || !(counts[1].flags & STRATA_COUNTS_EXACT)
             || counts[1].time - counts->time >= LONGEST_WITHOUT_ANCHOR);
}

/* Readings of one counter by different means differ slightly, but it never falls. */
static void
add_anchor (GArray *anchors, guint piece, gint64 value)
{
  StrataAnchor *last = anchors->len > 0 ? &g_array_index (anchors, StrataAnchor, anchors->len - 1) : NULL;

  if (last != NULL && last->piece == piece)
    last->value = MAX (last->value, value);
  else
    g_array_append_vals (anchors, &(StrataAnchor){ piece, MAX (last != NULL ? last->value : 0, value) }, 1);
}

static void
take_counts (Sweep *self)
{
  StrataTimePieces *result = self->result;
  const GArray *all = self->history->counts;

  for (; self->next_count < all->len && g_array_index (all, StrataCounts, self->next_count).time <= self->time;
       self->next_count++)
    {
      const StrataCounts *counts = &g_array_index (all, StrataCounts, self->next_count);

      if (self->current.mode == STRATA_MODE_UNKNOWN && (counts->flags & STRATA_COUNTS_USAGE))
        self->current.core = counts->core;
      if (counts->time < self->time || !is_anchor (self, self->next_count))
        continue;
      self->last_anchor = counts->time;
      add_anchor (result->cpu_anchors, result->pieces->len, counts->cpu);
      if (counts->flags & STRATA_COUNTS_QUEUED)
        add_anchor (result->queue_anchors, result->pieces->len, counts->queued);
      self->is_at_stop |= (counts->flags & STRATA_COUNTS_AT_STOP) != 0;
    }
  if (self->is_at_stop && result->pieces->len > 0)
    strata_time_pieces_get (result, result->pieces->len - 1)->touches_stop = TRUE;
}

static gint64
find_next_anchor (const Sweep *self, gint64 limit)
{
  const GArray *all = self->history->counts;

  for (guint i = self->next_count; i < all->len && g_array_index (all, StrataCounts, i).time < limit; i++)
    if (is_anchor (self, i))
      return g_array_index (all, StrataCounts, i).time;
  return limit;
}

/* Each of these updates the current piece, and returns when it next has to. */

static gint64
follow_calls (Sweep *self)
{
  const GArray *calls = self->history->calls;
  GArray *open = self->open_calls;
  gint64 next = G_MAXINT64;

  for (; self->next_call < calls->len && strata_stretch_at (calls, self->next_call)->start <= self->time;
       self->next_call++)
    g_array_append_val (open, self->next_call);
  while (open->len > 0 && strata_stretch_at (calls, g_array_index (open, guint, open->len - 1))->end <= self->time)
    open->len--;
  self->current.call = open->len > 0 ? g_array_index (open, guint, open->len - 1) : STRATA_NONE;
  if (open->len > 0)
    next = strata_stretch_at (calls, self->current.call)->end;
  if (open->len > 0 && self->current.mode == STRATA_MODE_UNKNOWN)
    self->current.core = strata_stretch_at (calls, self->current.call)->core;
  return self->next_call < calls->len ? MIN (next, strata_stretch_at (calls, self->next_call)->start) : next;
}

static gint64
follow_waits (Sweep *self)
{
  const GArray *waits = self->history->waits;
  const StrataStretch *wait;

  /* A wait that was seen only once has no length, but still lies between two pieces. */
  for (; self->next_wait < waits->len && strata_stretch_at (waits, self->next_wait)->end <= self->time;
       self->next_wait++)
    {
      guint n_pieces = self->result->pieces->len;

      self->current.before = self->next_wait;
      if (n_pieces > 0 && strata_time_pieces_get (self->result, n_pieces - 1)->wait == STRATA_NONE)
        strata_time_pieces_get (self->result, n_pieces - 1)->after = self->next_wait;
    }
  self->current.wait = STRATA_NONE;
  if (self->next_wait == waits->len)
    return G_MAXINT64;
  wait = strata_stretch_at (waits, self->next_wait);
  if (wait->start > self->time)
    return wait->start;
  self->current.wait = self->next_wait;
  if (wait->start == self->time && self->result->pieces->len > 0)
    strata_time_pieces_get (self->result, self->result->pieces->len - 1)->after = self->next_wait;
  return wait->end;
}

static gint64
follow_switches (Sweep *self)
{
  const GArray *switches = self->history->switches;

  for (; self->next_switch < switches->len; self->next_switch++)
    {
      const StrataSwitch *next = &g_array_index (switches, StrataSwitch, self->next_switch);

      if (next->time > self->time)
        return next->time;
      self->current.mode = next->mode;
      self->current.core = next->core;
    }
  return G_MAXINT64;
}

static gint64
follow_wakeups (Sweep *self)
{
  const GArray *all = self->history->wakeups;

  while (self->next_wakeup < all->len && g_array_index (all, StrataWakeup, self->next_wakeup).end <= self->time)
    self->next_wakeup++;
  self->current.is_asleep = self->current.is_woken = FALSE;
  if (self->next_wakeup == all->len)
    return G_MAXINT64;

  const StrataWakeup *wakeup = &g_array_index (all, StrataWakeup, self->next_wakeup);
  self->current.is_woken = wakeup->woken <= self->time;
  self->current.is_asleep = wakeup->start <= self->time && !self->current.is_woken;
  return self->current.is_woken ? wakeup->end : self->current.is_asleep ? wakeup->woken : wakeup->start;
}

static gint64
follow_eras (Sweep *self)
{
  const GArray *eras = self->history->eras;

  while (self->next_era < eras->len && g_array_index (eras, StrataEra, self->next_era).start <= self->time)
    self->next_era++;
  return self->next_era < eras->len ? g_array_index (eras, StrataEra, self->next_era).start : G_MAXINT64;
}

static void
sweep (Sweep *self)
{
  gint64 end = self->history->life.end;

  for (;;)
    {
      gint64 next_era = follow_eras (self), next_wakeup = follow_wakeups (self), next_switch, next_call, next_wait;
      gint64 next = MIN (end, MIN (next_era, next_wakeup));

      self->current.before = STRATA_NONE;
      self->is_at_stop = FALSE;
      next_switch = follow_switches (self);
      next_call = follow_calls (self);
      next_wait = follow_waits (self);
      take_counts (self);
      if (self->time >= end)
        return;
      self->time = self->current.end =
          find_next_anchor (self, MIN (MIN (next, next_switch), MIN (next_call, next_wait)));
      self->current.touches_stop = self->is_at_stop;
      g_array_append_val (self->result->pieces, self->current);
    }
}

/* A wait that no call explains may reach past the end of a call that was never seen to finish. */
static gboolean
can_share_wait (const StrataTimePieces *self, const StrataTimePiece *piece, guint32 wait)
{
  const StrataStretch *seen = strata_stretch_at (self->history->waits, wait);
  const StrataStretch *call = strata_stretch_at (self->history->calls, piece->call);

  if (seen == NULL || piece->mode == STRATA_MODE_RUNNING || piece->mode == STRATA_MODE_PREEMPTED)
    return FALSE;
  return call != NULL ? call->start <= seen->start && call->end >= seen->start
                      : (seen->flags & STRATA_STRETCH_OWN_REASON) != 0;
}

/* A thread that is off its CPU stays in one wait, across the edges of pieces. */
static void
spread_waits (StrataTimePieces *self)
{
  for (guint i = 0; i < self->pieces->len; i++)
    {
      StrataTimePiece *piece = strata_time_pieces_get (self, i);

      if (i > 0 && piece->before == STRATA_NONE && piece->mode == STRATA_MODE_OFF && piece[-1].mode == STRATA_MODE_OFF)
        piece->before = piece[-1].before;
      if (!can_share_wait (self, piece, piece->before))
        piece->before = STRATA_NONE;
      if (!can_share_wait (self, piece, piece->after))
        piece->after = STRATA_NONE;
    }
}

void
strata_time_pieces_init (StrataTimePieces *self, const StrataThreadHistory *history)
{
  g_autoptr (GArray) open_calls = g_array_new (FALSE, FALSE, sizeof (guint));
  guint n_expected = 2 * (history->calls->len + history->waits->len) + history->switches->len + 16;

  *self = (StrataTimePieces){ history, g_array_sized_new (FALSE, FALSE, sizeof (StrataTimePiece), n_expected),
                              g_array_new (FALSE, FALSE, sizeof (StrataAnchor)),
                              g_array_new (FALSE, FALSE, sizeof (StrataAnchor)) };
  sweep (&(Sweep){ self, history, history->life.start, .open_calls = open_calls, .current.after = STRATA_NONE,
                   .last_anchor = history->life.start });
  spread_waits (self);
}

void
strata_time_pieces_clear (StrataTimePieces *self)
{
  g_array_unref (self->pieces);
  g_array_unref (self->cpu_anchors);
  g_array_unref (self->queue_anchors);
}
