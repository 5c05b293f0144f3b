#include "readers/common/span-stints.h"

#include "base/interner.h"

/* Stints between the same two stacks are a kind of their own if there are this many, they have the time of a few ticks
 * in all, and each is too short for the ticks within it to place its edges. */
#define MANY_STINTS 16
#define FEWEST_TICKS 4
#define MOST_TICKS_IN_STINT 20

typedef struct
{
  gint64 cpu;
  guint n_stints;
  guint n_ticks;
  guint32 kind;
} Sums;

typedef struct
{
  StrataStints *result;
  StrataInterner ids; /* of this era: the stacks before and after a stint */
  guint first;        /* this era's first stint */
  guint32 stack;      /* before the current one */
  guint next_tick;
} Cutter;

static void
end_stint (Cutter *self, gint64 position, guint32 stack)
{
  StrataStint stint = { position, self->next_tick, strata_interner_add (&self->ids, self->stack, stack) };

  g_array_append_val (self->result->stints, stint);
  self->stack = stack;
}

static gboolean
deserves_kind (const Sums *sums, const Sums *all)
{
  double n_expected = (double) sums->cpu / (double) MAX (all->cpu, 1) * all->n_ticks;

  return sums->n_stints >= MANY_STINTS && sums->n_ticks > 0 && n_expected >= FEWEST_TICKS
         && n_expected < (double) MOST_TICKS_IN_STINT * sums->n_stints;
}

/* All the others share one kind. If they have no tick, they join the largest. */
static void
number_kinds (StrataStints *self, Sums *sums, guint n, const Sums *all)
{
  guint n_left = all->n_ticks, first = self->n_kinds;
  const Sums *largest = NULL;

  for (guint i = 0; i < n; i++)
    {
      sums[i].kind = deserves_kind (&sums[i], all) ? self->n_kinds++ : STRATA_NONE;
      if (sums[i].kind == STRATA_NONE)
        continue;
      n_left -= sums[i].n_ticks;
      largest = largest == NULL || sums[i].cpu > largest->cpu ? &sums[i] : largest;
    }

  guint32 rest = n_left == 0 && largest != NULL ? largest->kind : self->n_kinds++;
  for (guint i = 0; i < n; i++)
    sums[i].kind = sums[i].kind != STRATA_NONE ? sums[i].kind : rest;
  self->is_mixed |= self->n_kinds > first + 1;
}

static void
end_era (Cutter *self, gint64 position)
{
  end_stint (self, position, STRATA_NONE);

  StrataStint *stints = (StrataStint *) self->result->stints->data;
  guint n = self->result->stints->len;
  g_autofree Sums *sums = g_new0 (Sums, self->ids.len);
  Sums all = { 0 };

  for (guint i = self->first; i < n; i++)
    {
      StrataStint before = i > 0 ? stints[i - 1] : (StrataStint){ 0 };
      Sums *own = &sums[stints[i].kind];

      *own = (Sums){ own->cpu + stints[i].end - before.end, own->n_stints + 1,
                     own->n_ticks + stints[i].end_tick - before.end_tick };
      all =
          (Sums){ all.cpu + stints[i].end - before.end, .n_ticks = all.n_ticks + stints[i].end_tick - before.end_tick };
    }
  number_kinds (self->result, sums, self->ids.len, &all);
  for (; self->first < n; self->first++)
    stints[self->first].kind = sums[stints[self->first].kind].kind;
  strata_interner_clear (&self->ids);
}

static gint64
locate (gint64 time, StrataRange piece, StrataRange positions)
{
  double fraction = (double) MAX (time - piece.start, 0) / (double) (piece.end - piece.start);

  return MIN (positions.start + (gint64) (fraction * (double) (positions.end - positions.start)), positions.end);
}

static void
place_ticks (Cutter *self, const GArray *ticks, gint64 until, StrataRange piece, StrataRange positions)
{
  for (; self->next_tick < ticks->len && g_array_index (ticks, StrataTick, self->next_tick).time < until;
       self->next_tick++)
    self->result->tick_positions[self->next_tick] =
        locate (g_array_index (ticks, StrataTick, self->next_tick).time, piece, positions);
}

void
strata_stints_init (StrataStints *self, const StrataTimePieces *pieces)
{
  const StrataThreadHistory *history = pieces->history;
  const StrataHandover *handovers = (const StrataHandover *) history->handovers->data;
  Cutter cutter = { self, .stack = STRATA_NONE };
  StrataRange positions = { 0 };

  *self = (StrataStints){ g_array_new (FALSE, FALSE, sizeof (StrataStint)), g_new (gint64, history->ticks->len + 1) };
  for (guint i = 0, next_era = 1, next = 0; i < pieces->pieces->len; i++)
    {
      const StrataTimePiece *piece = strata_time_pieces_get (pieces, i);
      StrataRange time = { strata_time_pieces_get_start (pieces, i), piece->end };

      positions =
          (StrataRange){ positions.end, positions.end + (strata_piece_is_sampled (pieces, piece) ? piece->cpu : 0) };
      /* No tick stands for the time of another program. */
      for (; next_era < history->eras->len && g_array_index (history->eras, StrataEra, next_era).start <= time.start;
           next_era++)
        end_era (&cutter, positions.start);
      for (; next < history->handovers->len && handovers[next].time < time.end; next++)
        {
          place_ticks (&cutter, history->ticks, handovers[next].time, time, positions);
          end_stint (&cutter, locate (handovers[next].time, time, positions), handovers[next].stack);
        }
      place_ticks (&cutter, history->ticks, time.end, time, positions);
    }
  end_era (&cutter, positions.end);
}

void
strata_stints_clear (StrataStints *self)
{
  g_array_unref (self->stints);
  g_free (self->tick_positions);
}
