#include "record/timesheet.h"

/* All in microseconds. */
#define SETTLE_AFTER 100000
#define MAX_HOLD 5000000
#define MAX_DEBT 20000
#define LONGEST_TICK_GAP 15000

#define US(ns) ((ns) / 1000)

typedef enum
{
  CERTAIN,
  /* Wall time that the counters have not claimed. They lag: by a tick on the CPU, and by the whole wait on a
   * run queue. So it may yet be taken back. */
  REMAINDER,
  /* CPU time that awaits a tick to tell its stack, as during a long system call. */
  UNTICKED,
} Certainty;

typedef struct
{
  StrataDoing doing;
  gint64 length;
  int cpu;
  Certainty certainty;
} Span;

typedef struct
{
  StrataDoing doing;
  gint64 time;
  int cpu;
} Tick;

struct _StrataTimesheet
{
  StrataSighting last;
  GArray *spans; /* Span: from settled_until to the last sighting */
  gint64 settled_until;
  GArray *ticks; /* Tick */
  StrataBlame *blame;
  gint64 cpu_debt; /* counted, but with no wall time to put it in yet */
  gint64 queue_debt;
  gint64 system_booked;
  gint64 cpu_since_tick;
  gboolean has_ticked;
  StrataDoing last_tick;
};

StrataTimesheet *
strata_timesheet_new (gint64 start, const StrataCounters *counters)
{
  StrataTimesheet *self = g_new0 (StrataTimesheet, 1);

  self->last = (StrataSighting){ .time = start, .counters = *counters };
  self->settled_until = US (start);
  self->system_booked = US (counters->system);
  self->spans = g_array_new (FALSE, FALSE, sizeof (Span));
  self->ticks = g_array_new (FALSE, FALSE, sizeof (Tick));
  self->blame = strata_blame_new ();
  return self;
}

void
strata_timesheet_free (StrataTimesheet *self)
{
  g_array_unref (self->spans);
  g_array_unref (self->ticks);
  strata_blame_free (self->blame);
  g_free (self);
}

const StrataSighting *
strata_timesheet_get_last (const StrataTimesheet *self)
{
  return &self->last;
}

StrataBlame *
strata_timesheet_get_blame (StrataTimesheet *self)
{
  return self->blame;
}

void
strata_timesheet_begin_ticks (StrataTimesheet *self)
{
  for (guint i = 0; i < self->spans->len; i++)
    if (g_array_index (self->spans, Span, i).certainty == UNTICKED)
      g_array_index (self->spans, Span, i).certainty = CERTAIN;
}

void
strata_timesheet_add_tick (StrataTimesheet *self, gint64 time, const StrataDoing *doing, int cpu)
{
  Tick tick = { *doing, US (time), cpu };

  g_array_append_val (self->ticks, tick);
}

static void
book (StrataTimesheet *self, const StrataDoing *doing, gint64 length, int cpu, Certainty certainty)
{
  Span *last = self->spans->len > 0 ? &g_array_index (self->spans, Span, self->spans->len - 1) : NULL;
  Span span = { *doing, length, cpu, certainty };

  if (length <= 0)
    return;
  if (doing->state == STRATA_STATE_SYSTEM)
    self->system_booked += length;
  if (last != NULL && last->cpu == cpu && last->certainty == certainty && strata_doing_equal (&last->doing, doing))
    last->length += length;
  else
    g_array_append_val (self->spans, span);
}

/* Returns how much of @wanted could be had. */
static gint64
take_back (StrataTimesheet *self, gint64 wanted)
{
  gint64 taken = 0;

  for (guint i = self->spans->len; i-- > 0 && taken < wanted;)
    {
      Span *span = &g_array_index (self->spans, Span, i);
      gint64 part = span->certainty == REMAINDER ? MIN (span->length, wanted - taken) : 0;

      taken += part;
      span->length -= part;
      if (span->length == 0)
        g_array_remove_index (self->spans, i);
    }
  return taken;
}

/* A wait for a CPU is counted only when it ends, and has been booked in advance until then. */
static gint64
take_back_queueing (StrataTimesheet *self, gint64 counted)
{
  const Span *last = self->spans->len > 0 ? &g_array_index (self->spans, Span, self->spans->len - 1) : NULL;

  if (last == NULL || last->certainty != REMAINDER || last->doing.state != STRATA_STATE_WAIT_CPU)
    return 0;
  return take_back (self, MIN (counted, last->length));
}

static void
book_unticked (StrataTimesheet *self, const StrataSighting *now, gint64 length)
{
  const StrataCounters *counters = &now->counters;
  double share = (double) counters->system / (double) MAX (counters->user + counters->system, 1);
  gint64 system = CLAMP ((gint64) (share * (double) counters->cpu / 1000) - self->system_booked, 0, length);

  self->cpu_since_tick += length;
  if (self->has_ticked && self->cpu_since_tick <= LONGEST_TICK_GAP)
    book (self, &self->last_tick, length, now->cpu, CERTAIN);
  else
    {
      book (self, &(StrataDoing){ STRATA_STATE_USER }, length - system, now->cpu, UNTICKED);
      book (self, &(StrataDoing){ STRATA_STATE_SYSTEM }, system, now->cpu, UNTICKED);
    }
}

static void
book_cpu (StrataTimesheet *self, const StrataSighting *now, gint64 length)
{
  const Tick *ticks = (const Tick *) self->ticks->data;
  guint n_ticks = 0;

  while (n_ticks < self->ticks->len && ticks[n_ticks].time <= US (now->time))
    n_ticks++;
  if (n_ticks == 0)
    {
      book_unticked (self, now, length);
      return;
    }
  for (guint i = 0; i < self->spans->len; i++)
    {
      Span *span = &g_array_index (self->spans, Span, i);

      if (span->certainty == UNTICKED)
        *span = (Span){ ticks[0].doing, span->length, span->cpu, CERTAIN };
    }
  for (guint i = 0; i < n_ticks; i++)
    book (self, &ticks[i].doing, length * (i + 1) / n_ticks - length * i / n_ticks, ticks[i].cpu, CERTAIN);
  self->last_tick = ticks[n_ticks - 1].doing;
  self->has_ticked = TRUE;
  self->cpu_since_tick = 0;
  g_array_remove_range (self->ticks, 0, n_ticks);
}

/* Returns the wall time that is left once @cpu and @queued have been fitted into it. */
static gint64
fit_counters (StrataTimesheet *self, const StrataSighting *now, gint64 *cpu, gint64 *queued)
{
  gint64 wall = US (now->time) - US (self->last.time);
  gint64 cpu_due = MAX (US (now->counters.cpu) - US (self->last.counters.cpu), 0) + self->cpu_debt;
  gint64 queue_due = MAX (US (now->counters.queued) - US (self->last.counters.queued), 0) + self->queue_debt;

  wall += take_back_queueing (self, queue_due);
  wall += take_back (self, cpu_due + queue_due - wall);
  *cpu = MIN (cpu_due, wall);
  *queued = MIN (queue_due, wall - *cpu);
  self->cpu_debt = MIN (cpu_due - *cpu, MAX_DEBT);
  self->queue_debt = MIN (queue_due - *queued, MAX_DEBT);
  return wall - *cpu - *queued;
}

static void
book_shares (StrataTimesheet *self, const GArray *shares, guint from, guint to, int cpu)
{
  for (guint i = from; i < to; i++)
    book (self, &g_array_index (shares, StrataShare, i).doing, g_array_index (shares, StrataShare, i).length, cpu,
          REMAINDER);
}

void
strata_timesheet_advance (StrataTimesheet *self, const StrataSighting *now)
{
  gboolean has_blocked = self->last.is_blocked || now->is_blocked
                         || now->counters.voluntary_switches != self->last.counters.voluntary_switches;
  StrataDoing queueing = { STRATA_STATE_WAIT_CPU, .stack = self->last_tick.stack };
  gint64 cpu, queued, rest = fit_counters (self, now, &cpu, &queued);
  g_autoptr (GArray) shares = strata_blame_divide (self->blame, &self->last, now, has_blocked ? rest : 0);
  guint n_before = !now->is_blocked ? shares->len : MIN (shares->len, self->last.is_blocked ? 1 : 0);

  if (self->last.is_blocked)
    queueing.stack = self->last.doing.stack;
  else if (!self->has_ticked && self->ticks->len > 0)
    queueing.stack = g_array_index (self->ticks, Tick, 0).doing.stack;

  book_shares (self, shares, 0, n_before, now->cpu);
  book (self, &queueing, queued, now->cpu, CERTAIN);
  book_cpu (self, now, cpu);
  book_shares (self, shares, n_before, shares->len, now->cpu);
  if (!has_blocked)
    book (self, &queueing, rest, now->cpu, REMAINDER);
  self->last = *now;
}

static gboolean
awaits_news (const StrataTimesheet *self, const Span *span, gboolean is_last)
{
  if (span->certainty == UNTICKED)
    return self->has_ticked;
  return span->certainty == REMAINDER && span->doing.state == STRATA_STATE_WAIT_CPU && is_last;
}

gint64
strata_timesheet_settle (StrataTimesheet *self, gboolean all, StrataSpanFunc func, gpointer data)
{
  gint64 now = US (self->last.time), until = all ? now : now - SETTLE_AFTER;
  guint n_done = 0;

  while (n_done < self->spans->len && self->settled_until < until)
    {
      Span *span = &g_array_index (self->spans, Span, n_done);
      gint64 length = MIN (MIN (span->length, until - self->settled_until), G_MAXINT32);

      if (!all && awaits_news (self, span, n_done + 1 == self->spans->len) && now - self->settled_until < MAX_HOLD)
        break;
      func (&span->doing, span->cpu, self->settled_until * 1000, (self->settled_until + length) * 1000, data);
      self->settled_until += length;
      span->length -= length;
      n_done += span->length == 0;
    }
  g_array_remove_range (self->spans, 0, n_done);
  return self->settled_until * 1000;
}
