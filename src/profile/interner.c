#include "profile/interner.h"

/* Open addressing, at most half full. A slot holds an id plus one, or 0. GHashTable would need an
 * allocation per key. */
static guint32 *
find_slot (const StrataInterner *self, guint64 a, guint64 b)
{
  guint64 hash = (a * 0x9e3779b97f4a7c15u) ^ b;

  hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93u;
  for (gsize i = hash ^ (hash >> 32);; i++)
    {
      guint32 *slot = &self->slots[i & (self->n_slots - 1)];

      if (*slot == 0 || (self->pairs[*slot - 1].a == a && self->pairs[*slot - 1].b == b))
        return slot;
    }
}

static void
grow (StrataInterner *self)
{
  self->n_slots = MAX (32, self->n_slots * 2);
  self->pairs = g_renew (StrataPair, self->pairs, self->n_slots / 2);
  g_free (self->slots);
  self->slots = g_new0 (guint32, self->n_slots);
  for (guint32 id = 0; id < self->len; id++)
    *find_slot (self, self->pairs[id].a, self->pairs[id].b) = id + 1;
}

guint32
strata_interner_add (StrataInterner *self, guint64 a, guint64 b)
{
  if (self->len >= self->n_slots / 2)
    grow (self);

  guint32 *slot = find_slot (self, a, b);
  if (*slot == 0)
    {
      self->pairs[self->len] = (StrataPair){ a, b };
      *slot = ++self->len;
    }
  return *slot - 1;
}

guint32
strata_interner_find (const StrataInterner *self, guint64 a, guint64 b)
{
  return self->len > 0 ? *find_slot (self, a, b) - 1 : STRATA_NONE;
}

void
strata_interner_clear (StrataInterner *self)
{
  g_free (self->pairs);
  g_free (self->slots);
  *self = (StrataInterner){ 0 };
}
