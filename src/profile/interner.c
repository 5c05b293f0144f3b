#include "profile/interner.h"

#include "profile/memory.h"

#define ID_MASK G_GUINT64_CONSTANT (0xffffffff)

/* Open addressing, at most half full; GHashTable would need an allocation per key. A slot has the top of the hash above
 * an id plus one, or is 0. Its place comes from the top too, so a miss reads no pair, and growing goes in order. */
static guint64
get_tag (guint64 a, guint64 b)
{
  guint64 hash = (a * 0x9e3779b97f4a7c15u) ^ b;

  return (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93u & ~ID_MASK;
}

static inline guint64 *
find_slot (const StrataInterner *self, guint64 tag, guint64 a, guint64 b)
{
  gsize mask = ((gsize) 1 << self->slot_bits) - 1;

  for (gsize i = tag >> (64 - self->slot_bits);; i = (i + 1) & mask)
    {
      guint64 slot = self->slots[i];
      guint32 id = (guint32) slot - 1;

      if (slot == 0 || ((slot & ~ID_MASK) == tag && self->pairs[id].a == a && self->pairs[id].b == b))
        return &self->slots[i];
    }
}

static void
grow (StrataInterner *self)
{
  g_autofree guint64 *old = self->slots;
  gsize n_old = old != NULL ? (gsize) 1 << self->slot_bits : 0;

  self->slot_bits = MAX (5, self->slot_bits + 1);

  gsize n_slots = (gsize) 1 << self->slot_bits;
  self->pairs =
      strata_prefer_huge_pages (g_renew (StrataPair, self->pairs, n_slots / 2), n_slots / 2 * sizeof (StrataPair));
  self->slots = strata_new_large0 (guint64, n_slots);
  for (gsize i = 0; i < n_old; i++)
    if (old[i] != 0)
      {
        gsize place = (old[i] & ~ID_MASK) >> (64 - self->slot_bits);

        while (self->slots[place] != 0)
          place = (place + 1) & (n_slots - 1);
        self->slots[place] = old[i];
      }
}

guint32
strata_interner_add (StrataInterner *self, guint64 a, guint64 b)
{
  if (self->len >= ((gsize) 1 << self->slot_bits) / 2)
    grow (self);

  guint64 tag = get_tag (a, b), *slot = find_slot (self, tag, a, b);
  if (*slot == 0)
    {
      self->pairs[self->len] = (StrataPair){ a, b };
      *slot = tag | ++self->len;
    }
  return (guint32) *slot - 1;
}

guint32
strata_interner_find (const StrataInterner *self, guint64 a, guint64 b)
{
  return self->len > 0 ? (guint32) *find_slot (self, get_tag (a, b), a, b) - 1 : STRATA_NONE;
}

void
strata_interner_prefetch (const StrataInterner *self, guint64 a, guint64 b)
{
  if (self->len > 0)
    __builtin_prefetch (&self->slots[get_tag (a, b) >> (64 - self->slot_bits)]);
}

void
strata_interner_clear (StrataInterner *self)
{
  g_free (self->pairs);
  g_free (self->slots);
  *self = (StrataInterner){ 0 };
}
