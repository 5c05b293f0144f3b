/* Gives each distinct pair of integers a dense id, counting from 0. Not thread-safe while it grows. */
#pragma once

#include <glib.h>

#define STRATA_NONE G_MAXUINT32

typedef struct
{
  guint64 a;
  guint64 b;
} StrataPair;

/* Zero-initialise it. */
typedef struct
{
  StrataPair *pairs; /* by id */
  guint32 len;
  guint64 *slots;
  guint slot_bits;
} StrataInterner;

/* A pair that is new gets the id that len had before the call. */
guint32 strata_interner_add (StrataInterner *self, guint64 a, guint64 b);
/* Returns STRATA_NONE for a pair that was never added. */
guint32 strata_interner_find (const StrataInterner *self, guint64 a, guint64 b);
/* A hint that the pair will soon be asked for. */
void strata_interner_prefetch (const StrataInterner *self, guint64 a, guint64 b);
void strata_interner_clear (StrataInterner *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataInterner, strata_interner_clear)
