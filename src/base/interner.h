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

  /* Private. */
  guint32 n_slots_taken;
  guint slot_bits;
  guint64 *slots;
  gsize capacity;
  guint32 *near; /* for strata_interner_add_child(): ids plus one, or 0 */
  gsize n_near;
} StrataInterner;

/* Returns the id of the pair. A new pair gets the next id, which is the value of len before the call. */
guint32 strata_interner_add (StrataInterner *self, guint64 a, guint64 b);
/* Like strata_interner_add(), but for the nodes of a tree, and faster once the tree outgrows the cache. @parent is an
 * id, or STRATA_NONE. The pair is (@kind << 32 | @parent, @key), and only this function can find it again. */
guint32 strata_interner_add_child (StrataInterner *self, guint32 parent, guint32 kind, guint64 key);
/* Returns STRATA_NONE for a pair that was never added. */
guint32 strata_interner_find (const StrataInterner *self, guint64 a, guint64 b);
/* A hint that the pair will soon be asked for. */
void strata_interner_prefetch (const StrataInterner *self, guint64 a, guint64 b);
void strata_interner_clear (StrataInterner *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StrataInterner, strata_interner_clear)
