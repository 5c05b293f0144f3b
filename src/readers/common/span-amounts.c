#include "readers/common/span-amounts.h"

/* The counters are not read at exactly the edges of pieces. A shortfall below this is carried on, not shown. */
#define GRAIN 4000
#define BRIEF_TAIL 5000000
#define LEAST_TICK 1000000

typedef enum
{
  SURELY,
  PROBABLY,
  ONCE_WOKEN,
  POSSIBLY,
  AT_LAST,
  NEVER,
} Rank;

typedef struct
{
  StrataTimePieces *pieces;
  gboolean is_queueing;
  guint8 *ranks;
} Sharing;

static gboolean
is_slow_call (const StrataTimePieces *self, const StrataTimePiece *piece)
{
  return piece->call != STRATA_NONE
         && !(strata_stretch_at (self->history->calls, piece->call)->flags & STRATA_STRETCH_BRIEF);
}

static Rank
rank_for_cpu (const StrataTimePieces *self, const StrataTimePiece *piece)
{
  if (piece->wait != STRATA_NONE)
    return NEVER;
  /* The kernel counts a part of each switch as CPU time. */
  if (piece->mode != STRATA_MODE_UNKNOWN)
    return piece->mode == STRATA_MODE_RUNNING ? SURELY : AT_LAST;
  if (is_slow_call (self, piece) || piece->before != STRATA_NONE || piece->after != STRATA_NONE)
    return POSSIBLY;
  return piece->call != STRATA_NONE ? SURELY : PROBABLY;
}

static Rank
guess_queueing (const StrataTimePieces *self, const StrataTimePiece *piece)
{
  /* A thread that has been woken looks unchanged until it runs. */
  if (piece->wait != STRATA_NONE)
    return AT_LAST;
  if (piece->mode == STRATA_MODE_PREEMPTED)
    return SURELY;
  if (piece->mode == STRATA_MODE_RUNNING || (piece->mode == STRATA_MODE_OFF && piece->after != STRATA_NONE))
    return NEVER;
  if (piece->after != STRATA_NONE && piece->before == STRATA_NONE && piece->call != STRATA_NONE)
    return AT_LAST;
  if (piece->call != STRATA_NONE
      && (strata_stretch_at (self->history->calls, piece->call)->flags & STRATA_STRETCH_NEVER_BLOCKED))
    return PROBABLY;
  return piece->mode == STRATA_MODE_OFF || rank_for_cpu (self, piece) == POSSIBLY ? POSSIBLY : PROBABLY;
}

/* A thread that was asleep queues only from the moment that it is woken. */
static Rank
rank_for_queueing (const StrataTimePieces *self, const StrataTimePiece *piece)
{
  Rank rank = guess_queueing (self, piece);

  if (piece->is_woken && piece->mode != STRATA_MODE_RUNNING)
    return MIN (rank, ONCE_WOKEN);
  return piece->is_asleep && rank == POSSIBLY ? AT_LAST : rank;
}

static gint64 *
get_amount (const Sharing *self, guint index)
{
  StrataTimePiece *piece = strata_time_pieces_get (self->pieces, index);

  return self->is_queueing ? &piece->queued : &piece->cpu;
}

/* How much more the piece can take, until it has @cap. */
static gint64
get_room (const Sharing *self, guint index, gint64 cap)
{
  const StrataTimePiece *piece = strata_time_pieces_get (self->pieces, index);
  gint64 room = piece->end - strata_time_pieces_get_start (self->pieces, index) - piece->cpu - piece->queued;

  return CLAMP (cap - *get_amount (self, index), 0, room);
}

/* Gives the pieces of one rank @amount in proportion to their room, or fills them. Returns what it gave. */
static gint64
give (const Sharing *self, guint first, guint end, Rank rank, gint64 amount, gint64 cap)
{
  gint64 all_room = 0, room_so_far = 0, withheld = 0, shortfall;

  for (guint i = first; i < end; i++)
    all_room += self->ranks[i] == rank ? get_room (self, i, cap) : 0;
  shortfall = all_room - amount >= GRAIN ? all_room - amount : 0;
  for (guint i = first; i < end && all_room > 0; i++)
    if (self->ranks[i] == rank)
      {
        gint64 room = get_room (self, i, cap), due;

        room_so_far += room;
        due = (gint64) ((double) shortfall * (double) room_so_far / (double) all_room) - withheld;
        /* A small shortfall is taken from few pieces, as far as the rest leave room for that. */
        due = due >= MIN (room, GRAIN) ? due : 0;
        due = CLAMP (MAX (due, shortfall - withheld - (all_room - room_so_far)), 0, MIN (room, shortfall - withheld));
        withheld += due;
        *get_amount (self, i) += room - due;
      }
  return all_room - withheld;
}

static gint64
give_by_rank (const Sharing *self, guint first, guint end, gint64 amount)
{
  /* How long a thread queues after a wait does not depend on the length of that, so all get the same at first. */
  static const gint64 caps[] = { 20000, 200000, 2000000, G_MAXINT64 };
  gint64 given = 0;

  for (Rank rank = SURELY; rank < NEVER; rank++)
    for (guint cap = rank >= ONCE_WOKEN ? 0 : G_N_ELEMENTS (caps) - 1; cap < G_N_ELEMENTS (caps); cap++)
      if (given < amount)
        given += give (self, first, end, rank, amount - given, caps[cap]);
  return given;
}

/* A count that does not fit before an anchor lagged at the anchors before it. */
static void
move_excess_back (const Sharing *self, GArray *anchors)
{
  for (guint i = anchors->len; i-- > 1;)
    {
      StrataAnchor *anchor = &g_array_index (anchors, StrataAnchor, i);
      gint64 room = 0;

      for (guint piece = anchor[-1].piece; piece < MIN (anchor->piece, self->pieces->pieces->len); piece++)
        room += self->ranks[piece] != NEVER ? get_room (self, piece, G_MAXINT64) : 0;
      anchor[-1].value = MAX (anchor[-1].value, anchor->value - room);
    }
}

/* For the time after the last anchor, which is mostly brief. If it is not, only ticks show that the thread ran. */
static gint64
guess_uncounted (const Sharing *self, guint first)
{
  const GArray *ticks = self->pieces->history->ticks;
  gint64 start = strata_time_pieces_get_start (self->pieces, first), amount = BRIEF_TAIL;

  for (guint i = ticks->len; !self->is_queueing && i-- > 0 && g_array_index (ticks, StrataTick, i).time > start;)
    amount += LEAST_TICK;
  return amount;
}

static void
share (const Sharing *self, GArray *anchors)
{
  guint n_pieces = self->pieces->pieces->len, first = 0;
  gint64 given = 0;

  for (guint i = 0; i < n_pieces; i++)
    self->ranks[i] =
        (self->is_queueing ? rank_for_queueing : rank_for_cpu) (self->pieces, strata_time_pieces_get (self->pieces, i));
  move_excess_back (self, anchors);
  for (guint i = 0; i < anchors->len; i++)
    {
      const StrataAnchor *anchor = &g_array_index (anchors, StrataAnchor, i);

      given += give_by_rank (self, first, anchor->piece, anchor->value - given);
      /* What finds no room even now was used before the life is known to have begun. */
      given = MAX (given, anchor->value);
      first = anchor->piece;
    }
  give (self, first, n_pieces, SURELY, G_MAXINT64 / 2, G_MAXINT64);
  give (self, first, n_pieces, PROBABLY, guess_uncounted (self, first), G_MAXINT64);
}

void
strata_time_pieces_share_counts (StrataTimePieces *self)
{
  g_autofree guint8 *ranks = g_new0 (guint8, self->pieces->len + 1);

  share (&(Sharing){ self, FALSE, ranks }, self->cpu_anchors);
  share (&(Sharing){ self, TRUE, ranks }, self->queue_anchors);
}
