#include "readers/common/address-space.h"

#include "base/sort.h"

#define NEVER G_MAXINT64

typedef struct
{
  guint64 address;
  guint64 end;
  guint64 reach; /* the highest end of this and all lower segments */
  gint64 mapped;
  gint64 unmapped;
  guint32 order;     /* in which the segments were added */
  StrataFrame frame; /* at its first address */
} Segment;

struct _StrataAddressSpace
{
  StrataProfile *profile;
  guint32 process;
  GArray *segments; /* Segment; sorted by address once indexed */
  gboolean is_indexed;

  /* The files that are still mapped, by their first address. */
  GHashTable *live_objects; /* the index of the segment plus one */
  GHashTable *data_ends;    /* the end of a file that is mapped for its data */

  GArray *epochs; /* StrataSortEntry: the times of all changes */
  /* The addresses that were looked up, and the frame of each, or STRATA_NONE if it varies with time. */
  StrataInterner addresses;
  GArray *frames;
  guint n_unresolved;
};

StrataAddressSpace *
strata_address_space_new (StrataProfile *profile, guint32 process)
{
  StrataAddressSpace *self = g_new0 (StrataAddressSpace, 1);

  self->profile = profile;
  self->process = process;
  self->segments = g_array_new (FALSE, FALSE, sizeof (Segment));
  self->live_objects = g_hash_table_new (NULL, NULL);
  self->data_ends = g_hash_table_new (NULL, NULL);
  self->epochs = g_array_sized_new (FALSE, FALSE, sizeof (StrataSortEntry), 16);
  self->frames = g_array_new (FALSE, FALSE, sizeof (guint32));
  return self;
}

void
strata_address_space_free (StrataAddressSpace *self)
{
  strata_interner_clear (&self->addresses);
  g_array_unref (self->frames);
  g_array_unref (self->epochs);
  g_hash_table_unref (self->data_ends);
  g_hash_table_unref (self->live_objects);
  g_array_unref (self->segments);
  g_free (self);
}

static void
add_segment (StrataAddressSpace *self, const StrataSegment *segment)
{
  Segment added = { segment->address, segment->end, 0, segment->mapped, NEVER, self->segments->len, segment->frame };

  g_assert (!self->is_indexed);
  g_array_append_val (self->segments, added);
}

static Segment *
find_live_object (const StrataAddressSpace *self, guint64 address)
{
  guint live = GPOINTER_TO_UINT (g_hash_table_lookup (self->live_objects, GSIZE_TO_POINTER (address)));

  g_assert (!self->is_indexed);
  return live > 0 ? &g_array_index (self->segments, Segment, live - 1) : NULL;
}

void
strata_address_space_map_object (StrataAddressSpace *self, const StrataSegment *segment)
{
  const Segment *old = find_live_object (self, segment->address);
  StrataMapping mapping = { self->process, segment->frame.object, segment->address, segment->end - segment->address,
                            segment->frame.offset };

  if (old != NULL && old->end == segment->end && old->frame.object == mapping.object
      && old->frame.offset == mapping.offset)
    return;
  strata_address_space_unmap (self, segment->address, segment->mapped);
  add_segment (self, segment);
  g_array_append_val (self->profile->mappings, mapping);
  g_hash_table_insert (self->live_objects, GSIZE_TO_POINTER (segment->address), GUINT_TO_POINTER (self->segments->len));
}

void
strata_address_space_map_generated (StrataAddressSpace *self, const StrataSegment *segment)
{
  add_segment (self, segment);
}

void
strata_address_space_map_data (StrataAddressSpace *self, const StrataSegment *segment, const char *file)
{
  StrataRegion region = { self->process,   STRATA_NONE,      file,
                          segment->mapped, segment->address, segment->end - segment->address };

  g_array_append_val (self->profile->regions, region);
  g_hash_table_insert (self->data_ends, GSIZE_TO_POINTER (segment->address), GSIZE_TO_POINTER (segment->end));
}

void
strata_address_space_unmap (StrataAddressSpace *self, guint64 address, gint64 time)
{
  guint64 data_end = GPOINTER_TO_SIZE (g_hash_table_lookup (self->data_ends, GSIZE_TO_POINTER (address)));
  Segment *code = find_live_object (self, address);

  if (code != NULL)
    code->unmapped = time;
  /* A region lasts until another replaces it, so one without a file ends it. */
  if (data_end != 0)
    strata_address_space_map_data (self, &(StrataSegment){ address, data_end, time }, NULL);
  g_hash_table_remove (self->live_objects, GSIZE_TO_POINTER (address));
  g_hash_table_remove (self->data_ends, GSIZE_TO_POINTER (address));
}

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  const Segment *first = a, *second = b;

  return (first->address > second->address) - (first->address < second->address);
}

void
strata_address_space_index (StrataAddressSpace *self)
{
  guint64 reach = 0;

  g_assert (!self->is_indexed);
  self->is_indexed = TRUE;
  g_array_sort (self->segments, compare_addresses);
  for (guint i = 0; i < self->segments->len; i++)
    {
      Segment *segment = &g_array_index (self->segments, Segment, i);

      segment->reach = reach = MAX (reach, segment->end);
      g_array_append_vals (self->epochs, (StrataSortEntry[]){ { segment->mapped }, { segment->unmapped } }, 2);
    }
  strata_sort_entries ((StrataSortEntry *) self->epochs->data, self->epochs->len);
}

guint32
strata_address_space_get_epoch (const StrataAddressSpace *self, gint64 time)
{
  return strata_count_at_most ((const gint64 *) self->epochs->data, self->epochs->len, sizeof (StrataSortEntry), time);
}

/* Of the segments that hold an address, the best is the latest that is mapped at @time. If none is, it is the next to
 * be mapped, because a mapping is logged a little after it happens. */
static gboolean
is_better (const Segment *segment, const Segment *best, gint64 time)
{
  if (segment->unmapped <= time || best == NULL)
    return segment->unmapped > time;
  if ((segment->mapped <= time) != (best->mapped <= time))
    return segment->mapped <= time;
  if (segment->mapped == best->mapped)
    return segment->order > best->order;
  return (segment->mapped > best->mapped) == (segment->mapped <= time);
}

static const Segment *
find_segment (const StrataAddressSpace *self, guint64 address, gint64 time, gboolean *varies)
{
  const Segment *segments = (const Segment *) self->segments->data, *best = NULL;
  guint n_below = 0, n_matches = 0;

  g_assert (self->is_indexed);
  for (guint n_left = self->segments->len; n_left > 0; n_left /= 2)
    if (segments[n_below + (n_left - 1) / 2].address <= address)
      n_below += (n_left + 1) / 2;
    else
      n_left--;
  for (guint i = n_below; i-- > 0 && segments[i].reach > address;)
    if (address < segments[i].end)
      {
        *varies |= n_matches++ > 0 || segments[i].unmapped != NEVER;
        best = is_better (&segments[i], best, time) ? &segments[i] : best;
      }
  return best;
}

guint32
strata_address_space_get_frame (StrataAddressSpace *self, guint64 address, gint64 time, gboolean *varies)
{
  StrataProfile *profile = self->profile;
  guint32 known = strata_interner_add (&self->addresses, address, 0);
  gboolean is_new = known == self->frames->len, this_varies = FALSE;

  if (!is_new && g_array_index (self->frames, guint32, known) != STRATA_NONE)
    return g_array_index (self->frames, guint32, known);

  const Segment *segment = find_segment (self, address, time, &this_varies);
  StrataFrame frame = { STRATA_NONE, .function = strata_profile_intern (profile, "<Unknown>") };
  if (segment != NULL)
    {
      frame = segment->frame;
      frame.offset += address - segment->address;
    }

  guint32 id = strata_profile_add_frame (profile, &frame);
  if (is_new)
    g_array_append_vals (self->frames, &(guint32){ this_varies ? STRATA_NONE : id }, 1);
  self->n_unresolved += is_new && segment == NULL && !this_varies;
  *varies |= this_varies;
  return id;
}

StrataAddressCounts
strata_address_space_get_counts (const StrataAddressSpace *self)
{
  return (StrataAddressCounts){ self->segments->len, self->addresses.len, self->n_unresolved };
}
