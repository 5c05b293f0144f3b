/* Brief calls that come thickly get a few spans between them, and not one each. The spans lie together at the end of
 * the stretch that the calls filled, and add up to the calls' time. */
#pragma once

#include "format/block.h"
#include "readers/common/thread-history.h"

/* For one thread's calls, of which it can hold those of a block. */
typedef struct
{
  GArray *result;       /* StrataStretch */
  const GArray *breaks; /* the sorted times that no pool may reach across */
  gint64 window;        /* the longest stretch of time that is pooled */
  guint thinning;       /* calls for each span, where they have too many stacks to sum */

  guint n_calls;
  gint64 end;
  gint64 limit; /* no call that ends after this can join */
  guint16 core;
  struct
  {
    gint64 start;
    guint32 length;
    guint32 stack;
  } calls[STRATA_MAX_BLOCK_ROWS];
} StrataCallPool;

/* The more calls the recording has in all, the coarser are its pools. */
void strata_call_pool_init (StrataCallPool *self, GArray *result, const GArray *breaks, guint64 n_calls_in_all);
/* Appends the stretches for the calls so far to the result. */
void strata_call_pool_close (StrataCallPool *self);
void strata_call_pool_reopen (StrataCallPool *self, const StrataStretch *call);

static inline void
strata_call_pool_add (StrataCallPool *self, const StrataStretch *call)
{
  if (self->n_calls == 0 || call->end > self->limit || call->start < self->end)
    strata_call_pool_reopen (self, call);
  self->calls[self->n_calls].start = call->start;
  self->calls[self->n_calls].length = call->end - call->start;
  self->calls[self->n_calls++].stack = call->stack;
  self->end = call->end;
}
