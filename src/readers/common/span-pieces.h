/* Cuts a thread's life wherever an observation begins or ends, so that the same is known throughout each piece. */
#pragma once

#include "readers/common/thread-history.h"

/* A moment at which the counters are trusted. */
typedef struct
{
  guint piece; /* the number of pieces before it */
  gint64 value;
} StrataAnchor;

typedef struct
{
  gint64 end; /* it starts where the one before it ends */
  gint64 cpu; /* these two are filled in by span-amounts.h */
  gint64 queued;
  guint32 call;   /* these four are indices, or STRATA_NONE */
  guint32 wait;   /* that polls saw throughout the piece */
  guint32 before; /* the wait that may go on into the piece */
  guint32 after;  /* the wait that may have begun in it */
  guint16 core;
  guint8 mode;
  guint8 touches_stop : 1;
  guint8 is_asleep : 1; /* it lies before a wake-up, or after one */
  guint8 is_woken : 1;
} StrataTimePiece;

typedef struct
{
  const StrataThreadHistory *history;
  GArray *pieces;
  GArray *cpu_anchors;
  GArray *queue_anchors;
} StrataTimePieces;

void strata_time_pieces_init (StrataTimePieces *self, const StrataThreadHistory *history);
void strata_time_pieces_clear (StrataTimePieces *self);

static inline StrataTimePiece *
strata_time_pieces_get (const StrataTimePieces *self, guint index)
{
  return &g_array_index (self->pieces, StrataTimePiece, index);
}

static inline gint64
strata_time_pieces_get_start (const StrataTimePieces *self, guint index)
{
  return index > 0 ? strata_time_pieces_get (self, index - 1)->end : self->history->life.start;
}

/* NULL for STRATA_NONE. */
static inline const StrataStretch *
strata_stretch_at (const GArray *stretches, guint32 index)
{
  return index != STRATA_NONE ? &g_array_index (stretches, StrataStretch, index) : NULL;
}

/* Whether ticks tell the stacks of the piece's CPU time. */
static inline gboolean
strata_piece_is_sampled (const StrataTimePieces *self, const StrataTimePiece *piece)
{
  return piece->call == STRATA_NONE
         || (strata_stretch_at (self->history->calls, piece->call)->flags & STRATA_STRETCH_HAS_HANDLER);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataTimePieces, strata_time_pieces_clear)
