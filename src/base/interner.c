#include "base/interner.h"

#include "base/memory.h"

#define ID_MASK G_GUINT64_CONSTANT (0xffffffff)
#define NEAR_SPREAD 32
#define NEAR_PROBES 4

/* The hash table uses open addressing and is at most half full; GHashTable would need an allocation per key. An empty
 * slot is 0. Any other has a tag (the top 32 bits of the hash) in its high half, and the id plus one in its low half,
 * so a miss need not read any pair. The index of a slot also comes from the top of the hash, so growing the table
 * writes the new slots in order. */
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
grow_slots (StrataInterner *self)
{
  g_autofree guint64 *old = self->slots;
  gsize n_old = old != NULL ? (gsize) 1 << self->slot_bits : 0;

  self->slot_bits = MAX (5, self->slot_bits + 1);

  gsize n_slots = (gsize) 1 << self->slot_bits;
  self->slots = strata_new_large0 (guint64, n_slots);
  for (gsize i = 0; i < n_old; i++)
    if (old[i] != 0)
      {
        gsize index = (old[i] & ~ID_MASK) >> (64 - self->slot_bits);

        while (self->slots[index] != 0)
          index = (index + 1) & (n_slots - 1);
        self->slots[index] = old[i];
      }
}

/* Returns the new id plus one. */
static guint32
append_pair (StrataInterner *self, guint64 a, guint64 b)
{
  if (self->len == self->capacity)
    {
      self->capacity = MAX (16, 2 * self->capacity);
      self->pairs = strata_prefer_huge_pages (g_renew (StrataPair, self->pairs, self->capacity),
                                              self->capacity * sizeof (StrataPair));
    }
  self->pairs[self->len] = (StrataPair){ a, b };
  return ++self->len;
}

guint32
strata_interner_add (StrataInterner *self, guint64 a, guint64 b)
{
  if (self->n_slots_taken >= ((gsize) 1 << self->slot_bits) / 2)
    grow_slots (self);

  guint64 tag = get_tag (a, b), *slot = find_slot (self, tag, a, b);
  if (*slot == 0)
    {
      *slot = tag | append_pair (self, a, b);
      self->n_slots_taken++;
    }
  return (guint32) *slot - 1;
}

static void
grow_near (StrataInterner *self, gsize n_needed)
{
  gsize n_near = n_needed + n_needed / 2;

  self->near = g_renew (guint32, self->near, n_near);
  memset (self->near + self->n_near, 0, (n_near - self->n_near) * sizeof *self->near);
  self->n_near = n_near;
}

/* A child is first sought in a few entries of the array “near”, close to twice its parent's id, so that related nodes
 * share cache lines. An entry is never emptied, so a child that once found them all taken goes to the hash table every
 * time. */
guint32
strata_interner_add_child (StrataInterner *self, guint32 parent, guint32 kind, guint64 key)
{
  guint64 a = (guint64) kind << 32 | parent;

  if (parent == STRATA_NONE)
    return strata_interner_add (self, a, key);

  /* This uses the low bits of the tag. With the top bits, the children that find no free entry would all crowd into one
   * part of the hash table. */
  gsize first = 2 * (gsize) parent + (get_tag (a, key) >> 32) % NEAR_SPREAD;
  if (first + NEAR_PROBES > self->n_near)
    grow_near (self, first + NEAR_PROBES);
  for (guint32 *entry = self->near + first; entry < self->near + first + NEAR_PROBES; entry++)
    {
      if (*entry == 0)
        *entry = append_pair (self, a, key);
      if (self->pairs[*entry - 1].a == a && self->pairs[*entry - 1].b == key)
        return *entry - 1;
    }
  return strata_interner_add (self, a, key);
}

guint32
strata_interner_find (const StrataInterner *self, guint64 a, guint64 b)
{
  return self->slots != NULL ? (guint32) *find_slot (self, get_tag (a, b), a, b) - 1 : STRATA_NONE;
}

void
strata_interner_prefetch (const StrataInterner *self, guint64 a, guint64 b)
{
  if (self->slots != NULL)
    __builtin_prefetch (&self->slots[get_tag (a, b) >> (64 - self->slot_bits)]);
}

void
strata_interner_clear (StrataInterner *self)
{
  g_free (self->pairs);
  g_free (self->slots);
  g_free (self->near);
  *self = (StrataInterner){ 0 };
}
