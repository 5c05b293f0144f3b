#include "readers/common/span-ticks.h"

#include "readers/common/span-stints.h"

/* Ticks at random moments come in clusters. If each stood for just the time nearest to it, the luck of its neighbours
 * would weigh on the result. So the borders between them are averaged over this many on each side. */
#define SMOOTHING 4
/* Stints of one kind, laid end to end, leave even ticks unevenly spaced where they meet. A gap of several usual
 * distances is more likely time in the kernel, and belongs to the ticks beside it. */
#define SMOOTHING_OF_STINTS 16
#define LONGEST_EVEN_GAP 4
/* A tick stands for at most this much on each side, or for this many usual distances if that is more. */
#define REACH 50000000
#define REACH_IN_DISTANCES 10
#define REACH_OF_TRACING 1000000

typedef struct
{
  gint64 position;
  const StrataTick *tick;
} PlacedTick;

/* The stints of one kind, laid end to end. */
typedef struct
{
  GArray *ticks; /* PlacedTick */
  GArray *shares;
  gint64 length;
  gint64 position; /* up to which the shares were handed out */
  guint next_share;
} Kind;

static void
add_share (GArray *shares, gint64 end, const StrataTick *tick)
{
  gint64 start = shares->len > 0 ? g_array_index (shares, StrataTickShare, shares->len - 1).end : 0;

  if (end > start)
    g_array_append_vals (shares, &(StrataTickShare){ end, tick }, 1);
}

/* @even_gap is 0 unless even ticks need smoothing. */
static gint64
find_border (const PlacedTick *ticks, guint n_ticks, guint index, gint64 reach, gint64 even_gap)
{
  double sum = (double) ticks[index].position + (double) ticks[index + 1].position;
  guint width = 1;

  for (; width < (even_gap > 0 ? SMOOTHING_OF_STINTS : SMOOTHING) && width <= index && index + width + 1 < n_ticks;
       width++)
    {
      const PlacedTick *left = &ticks[index - width], *right = &ticks[index + width + 1];
      gint64 gap = MAX (left[1].position - left->position, right->position - right[-1].position);

      if (left->tick->is_at_stop && right->tick->is_at_stop
              ? gap > 2 * reach
              : MAX (gap, ticks[index + 1].position - ticks[index].position) >= even_gap)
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
share_kind (const Kind *kind, gboolean is_mixed)
{
  const PlacedTick *ticks = (const PlacedTick *) kind->ticks->data;
  GArray *shares = kind->shares;
  guint n = kind->ticks->len;
  gint64 distance = n > 1 ? (ticks[n - 1].position - ticks[0].position) / (n - 1) : 0;
  gint64 reach = MAX (REACH, distance * REACH_IN_DISTANCES), end = kind->length;

  for (guint i = 0; i < n; i++)
    {
      gint64 own = get_reach (ticks[i].tick, reach), last = ticks[i].position + own;
      gint64 next = i + 1 < n ? ticks[i + 1].position - get_reach (ticks[i + 1].tick, reach) : G_MAXINT64;

      add_share (shares, ticks[i].position - own, NULL);
      if (next <= last)
        last = CLAMP (find_border (ticks, n, i, reach, is_mixed ? LONGEST_EVEN_GAP * distance : 0), next, last);
      add_share (shares, MIN (last, end), ticks[i].tick);
    }
  add_share (shares, end, NULL);
}

static void
lay_out_kinds (Kind *kinds, const StrataStints *stints, const GArray *ticks)
{
  StrataStint before = { 0 };

  for (guint i = 0; i < stints->stints->len; i++)
    {
      StrataStint stint = g_array_index (stints->stints, StrataStint, i);
      Kind *kind = &kinds[stint.kind];

      for (guint tick = before.end_tick; tick < stint.end_tick; tick++)
        g_array_append_vals (kind->ticks,
                             &(PlacedTick){ kind->length + stints->tick_positions[tick] - before.end,
                                            &g_array_index (ticks, StrataTick, tick) },
                             1);
      kind->length += stint.end - before.end;
      before = stint;
    }
}

/* Gives the thread's time from @start to @end the next shares of @kind. */
static void
hand_out (Kind *kind, GArray *shares, gint64 start, gint64 end)
{
  while (start < end)
    {
      const StrataTickShare *share = &g_array_index (kind->shares, StrataTickShare, kind->next_share);
      gint64 length = MIN (share->end - kind->position, end - start);

      start += length;
      kind->position += length;
      kind->next_share += kind->position == share->end;
      add_share (shares, start, share->tick);
    }
}

GArray *
strata_time_pieces_share_ticks (const StrataTimePieces *self)
{
  GArray *shares = g_array_new (FALSE, FALSE, sizeof (StrataTickShare));
  g_auto (StrataStints) stints = { 0 };

  strata_stints_init (&stints, self);

  g_autofree Kind *kinds = g_new (Kind, stints.n_kinds);
  for (guint i = 0; i < stints.n_kinds; i++)
    kinds[i] =
        (Kind){ g_array_new (FALSE, FALSE, sizeof (PlacedTick)), g_array_new (FALSE, FALSE, sizeof (StrataTickShare)) };
  lay_out_kinds (kinds, &stints, self->history->ticks);
  for (guint i = 0; i < stints.n_kinds; i++)
    share_kind (&kinds[i], stints.is_mixed);

  const StrataStint *all = (const StrataStint *) stints.stints->data;
  for (guint i = 0; i < stints.stints->len; i++)
    hand_out (&kinds[all[i].kind], shares, i > 0 ? all[i - 1].end : 0, all[i].end);
  for (guint i = 0; i < stints.n_kinds; i++)
    {
      g_array_unref (kinds[i].ticks);
      g_array_unref (kinds[i].shares);
    }
  return shares;
}
