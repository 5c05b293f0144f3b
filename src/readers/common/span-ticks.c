#include "readers/common/span-ticks.h"

/* Ticks at random moments come in clusters. If each stood for just the time nearest to it, the luck of its neighbours
 * would weigh on the result. So the borders between them are averaged over this many on each side. */
#define SMOOTHING 4
/* A tick stands for at most this much on each side, or for this many usual distances if that is more. */
#define REACH 50000000
#define REACH_IN_DISTANCES 10
#define REACH_OF_TRACING 1000000

typedef struct
{
  gint64 position;
  const StrataTick *tick;
} PlacedTick;

static void
add_share (GArray *shares, gint64 end, const StrataTick *tick)
{
  gint64 start = shares->len > 0 ? g_array_index (shares, StrataTickShare, shares->len - 1).end : 0;

  if (end > start)
    g_array_append_vals (shares, &(StrataTickShare){ end, tick }, 1);
}

static gint64
find_border (const PlacedTick *ticks, guint n_ticks, guint index, gint64 reach)
{
  double sum = (double) ticks[index].position + (double) ticks[index + 1].position;
  guint width = 1;

  for (; width < SMOOTHING && width <= index && index + width + 1 < n_ticks; width++)
    {
      const PlacedTick *left = &ticks[index - width], *right = &ticks[index + width + 1];

      if (!left->tick->is_at_stop || !right->tick->is_at_stop || left[1].position - left->position > 2 * reach
          || right->position - right[-1].position > 2 * reach)
        break;
      sum += (double) left->position + (double) right->position;
    }
  return (gint64) (sum / (2 * width));
}

/* Perf events may leave long gaps, where the thread was in the kernel. Tracing a call does not take that long. */
static gint64
get_reach (const StrataTick *tick, gint64 usual)
{
  return tick->is_in_tracing && !tick->is_at_stop ? REACH_OF_TRACING : usual;
}

static void
share_era (GArray *shares, const GArray *placed, gint64 end)
{
  const PlacedTick *ticks = (const PlacedTick *) placed->data;
  guint n = placed->len;
  gint64 reach =
      n > 1 ? MAX (REACH, (ticks[n - 1].position - ticks[0].position) / (n - 1) * REACH_IN_DISTANCES) : REACH;

  for (guint i = 0; i < n; i++)
    {
      gint64 own = get_reach (ticks[i].tick, reach), last = ticks[i].position + own;
      gint64 next = i + 1 < n ? ticks[i + 1].position - get_reach (ticks[i + 1].tick, reach) : G_MAXINT64;

      add_share (shares, ticks[i].position - own, NULL);
      if (next <= last)
        last = CLAMP (find_border (ticks, n, i, reach), next, last);
      add_share (shares, MIN (last, end), ticks[i].tick);
    }
  add_share (shares, end, NULL);
}

GArray *
strata_time_pieces_share_ticks (const StrataTimePieces *self)
{
  const StrataThreadHistory *history = self->history;
  const StrataTick *ticks = (const StrataTick *) history->ticks->data;
  g_autoptr (GArray) placed = g_array_new (FALSE, FALSE, sizeof (PlacedTick));
  GArray *shares = g_array_new (FALSE, FALSE, sizeof (StrataTickShare));
  guint next_tick = 0, next_era = 1;
  gint64 position = 0;

  for (guint i = 0; i < self->pieces->len; i++)
    {
      const StrataTimePiece *piece = strata_time_pieces_get (self, i);
      gint64 start = strata_time_pieces_get_start (self, i),
             cpu = strata_piece_is_sampled (self, piece) ? piece->cpu : 0;

      /* No tick stands for the time of another program. */
      for (; next_era < history->eras->len && g_array_index (history->eras, StrataEra, next_era).start <= start;
           next_era++)
        {
          share_era (shares, placed, position);
          g_array_set_size (placed, 0);
        }
      for (; next_tick < history->ticks->len && ticks[next_tick].time < piece->end; next_tick++)
        {
          double fraction = (double) MAX (ticks[next_tick].time - start, 0) / (double) (piece->end - start);

          g_array_append_vals (placed,
                               &(PlacedTick){ position + (gint64) (fraction * (double) cpu), &ticks[next_tick] }, 1);
        }
      position += cpu;
    }
  share_era (shares, placed, position);
  return shares;
}
