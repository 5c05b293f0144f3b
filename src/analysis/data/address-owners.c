#include "analysis/data/address-owners.h"

#include "analysis/query/heap-blocks.h"
#include "base/sort.h"

#define PLACE(index) (&g_array_index (self->places, StrataDataAddress, index))

/* Claims the places that lie in an object, and leaves each with its linked address as its offset. */
static void
claim_places (StrataDataMap *self, StrataProfile *profile, const StrataMapping *mapping)
{
  guint64 bias = 0, start = mapping->address, end = mapping->address + mapping->size;
  guint32 next = strata_data_map_seek (self, mapping->process, (gint64) (start & G_MAXINT64));

  /* A binary is opened only if it could be the nearest one below some place. */
  if (next == self->places->len || PLACE (next)->process != mapping->process)
    return;

  StrataBinary *binary = strata_binary_for_object (profile, mapping->object);
  if (binary != NULL && !strata_binary_place (binary, mapping, &bias, &start, &end))
    return;
  for (guint32 i = strata_data_map_seek (self, mapping->process, (gint64) (start & G_MAXINT64));
       i < self->places->len && PLACE (i)->process == mapping->process && (guint64) PLACE (i)->address < end; i++)
    {
      PLACE (i)->object = mapping->object;
      PLACE (i)->offset = PLACE (i)->address - bias;
    }
}

/* @places are the StrataSortEntry of one object: a linked address, and a place's index. */
static void
name_places (StrataDataMap *self, StrataBinary *binary, GArray *places)
{
  const StrataSortEntry *entries = (StrataSortEntry *) places->data;
  g_autofree gint64 *addresses = g_new (gint64, places->len);

  strata_sort_entries ((StrataSortEntry *) places->data, places->len);
  for (guint i = 0; i < places->len; i++)
    addresses[i] = entries[i].key;

  GPtrArray *variables = strata_binary_find_variables (binary, addresses, places->len);
  g_ptr_array_add (self->variables, variables);
  for (guint i = 0; i < places->len; i++)
    {
      StrataDataAddress *place = PLACE (entries[i].item);

      place->variable = strata_variables_find (variables, place->offset);
      place->offset -= place->variable != NULL ? place->variable->address : 0;
    }
}

void
strata_data_map_add_variables (StrataDataMap *self, StrataProfile *profile)
{
  g_autofree GArray **by_object = g_new0 (GArray *, profile->objects->len + 1);

  for (guint i = 0; i < profile->mappings->len; i++)
    claim_places (self, profile, &g_array_index (profile->mappings, StrataMapping, i));
  for (guint i = 0; i < self->places->len; i++)
    {
      guint32 object = PLACE (i)->object;

      if (object == STRATA_NONE)
        continue;
      if (by_object[object] == NULL)
        by_object[object] = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));
      g_array_append_vals (by_object[object], &(StrataSortEntry){ (gint64) PLACE (i)->offset, i }, 1);
    }
  for (guint object = 0; object < profile->objects->len; object++)
    {
      g_autoptr (GArray) places = by_object[object];
      StrataBinary *binary = places != NULL ? strata_binary_for_object (profile, object) : NULL;

      if (binary != NULL)
        name_places (self, binary, places);
    }
}

typedef struct
{
  StrataDataMap *map;
  GArray *moments;   /* StrataSortEntry: for each place in turn, the times of its events in order */
  guint32 *starts;   /* where each place's moments start */
  StrataRange *uses; /* by place: its first and last event */
  gboolean has_heap; /* without it, the moments are not needed */
  GMutex lock;
} Search;

static void
collect_moments (StrataBatch *batch, gpointer data)
{
  Search *search = data;
  const gint64 *addresses = strata_batch_get_field (batch, STRATA_FIELD_ADDRESS);
  const gint64 *times = strata_batch_get_field (batch, STRATA_FIELD_TIME);
  guint32 places[STRATA_CHUNK_SIZE];
  guint n_events = batch->n_events;

  for (guint i = 0; i < n_events; i++)
    places[i] = strata_interner_find (&search->map->ids, batch->chunk->process, addresses[i]);
  g_mutex_lock (&search->lock);
  for (guint i = 0; i < n_events; i++)
    {
      if (places[i] == STRATA_NONE)
        continue;
      search->uses[places[i]].start = MIN (search->uses[places[i]].start, times[i]);
      search->uses[places[i]].end = MAX (search->uses[places[i]].end, times[i]);
      if (search->has_heap)
        g_array_append_vals (search->moments, &(StrataSortEntry){ times[i], places[i] }, 1);
    }
  g_mutex_unlock (&search->lock);
}

static void
order_moments (Search *search)
{
  StrataSortEntry *moments = (StrataSortEntry *) search->moments->data;
  guint n_moments = search->moments->len;

  strata_sort_entries (moments, n_moments);
  for (guint i = 0; i < n_moments; i++)
    moments[i] = (StrataSortEntry){ (gint64) moments[i].item, moments[i].key };
  strata_sort_entries (moments, n_moments);
  for (guint i = 0; i < n_moments; i++)
    {
      search->starts[moments[i].key + 1] = i + 1;
      moments[i].key = (gint64) moments[i].item;
    }
}

/* Memory is reused all the time, so only a block that was there at some event is worth keeping. */
static gboolean
saw_an_event (const Search *search, const StrataCoveringBlock *covering)
{
  const StrataSortEntry *moments = &g_array_index (search->moments, StrataSortEntry, search->starts[covering->place]);
  guint n_moments = search->starts[covering->place + 1] - search->starts[covering->place];
  gsize n_by_end = strata_count_at_most (&moments->key, n_moments, sizeof *moments, covering->end);

  return n_by_end > 0 && moments[n_by_end - 1].key >= covering->start;
}

static void
collect_blocks (StrataBatch *batch, gpointer data)
{
  Search *search = data;
  const StrataDataMap *self = search->map;
  StrataBlocks blocks = strata_batch_get_blocks (batch);
  const gint64 *addresses = strata_batch_get_field (batch, STRATA_FIELD_ADDRESS);
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  guint32 process = batch->chunk->process;

  for (guint i = 0; i < batch->n_events; i++)
    for (guint32 place = blocks.categories[i] <= STRATA_HEAP_LEAKED_BLOCK
                             ? strata_data_map_seek (self, process, addresses[i])
                             : STRATA_NONE;
         place < self->places->len && PLACE (place)->process == process
         && PLACE (place)->address - addresses[i] < blocks.sizes[i];
         place++)
      {
        StrataCoveringBlock covering = { blocks.times[i],
                                         blocks.leaked[i] > 0 ? G_MAXINT64 : blocks.times[i] + blocks.lifetimes[i],
                                         place, stacks[i], PLACE (place)->address - addresses[i] };

        if (!saw_an_event (search, &covering))
          continue;
        g_mutex_lock (&search->lock);
        g_array_append_val (self->covering_blocks, covering);
        g_mutex_unlock (&search->lock);
      }
}

static int
compare_blocks (gconstpointer a, gconstpointer b)
{
  const StrataCoveringBlock *first = a, *second = b;

  if (first->place != second->place)
    return first->place < second->place ? -1 : 1;
  return (first->start > second->start) - (first->start < second->start);
}

/* A place belongs to the last region before its first event, unless another came while it was still in use. */
static void
claim_for_region (const Search *search, const StrataRegion *region, guint8 *is_shared)
{
  const StrataDataMap *self = search->map;

  for (guint32 i = strata_data_map_seek (self, region->process, (gint64) (region->address & G_MAXINT64));
       i < self->places->len && PLACE (i)->process == region->process
       && (guint64) PLACE (i)->address - region->address < region->size;
       i++)
    if (region->start > search->uses[i].start)
      is_shared[i] |= region->start <= search->uses[i].end;
    else if (PLACE (i)->region == NULL || region->start >= PLACE (i)->region->start)
      PLACE (i)->region = region;
}

static void
add_regions (const Search *search, const StrataProfile *profile)
{
  const StrataDataMap *self = search->map;
  g_autofree guint8 *is_shared = g_new0 (guint8, self->places->len + 1);

  for (guint i = 0; i < profile->regions->len; i++)
    claim_for_region (search, &g_array_index (profile->regions, StrataRegion, i), is_shared);
  for (guint i = 0; i < self->places->len; i++)
    {
      StrataDataAddress *place = PLACE (i);

      if (place->region != NULL
          && (is_shared[i] || place->object != STRATA_NONE || place->n_blocks > 0
              || (place->region->file == NULL && place->region->thread == STRATA_NONE)))
        place->region = NULL;
    }
}

void
strata_data_map_add_blocks (StrataDataMap *self, StrataQuery *query)
{
  const StrataEvents *heap = strata_query_get_events (query, STRATA_KIND_HEAP, 0);
  g_autoptr (GArray) moments = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));
  g_autofree guint32 *starts = g_new0 (guint32, self->places->len + 1);
  g_autofree StrataRange *uses = g_new0 (StrataRange, self->places->len + 1);
  Search search = { self, moments, starts, uses, heap != NULL };

  for (guint i = 0; i < self->places->len; i++)
    uses[i] = (StrataRange){ G_MAXINT64, G_MININT64 };
  g_mutex_init (&search.lock);
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    if (STRATA_ADDRESS_KINDS & STRATA_KIND_BIT (kind))
      strata_scan (query, strata_query_get_events (query, kind, 0), NULL, collect_moments, &search, NULL, NULL);
  order_moments (&search);
  strata_scan (query, heap, NULL, collect_blocks, &search, NULL, NULL);
  g_mutex_clear (&search.lock);

  g_array_sort (self->covering_blocks, compare_blocks);
  for (guint i = self->covering_blocks->len; i-- > 0;)
    {
      StrataDataAddress *place = PLACE (g_array_index (self->covering_blocks, StrataCoveringBlock, i).place);

      place->first_block = i;
      place->n_blocks++;
    }
  add_regions (&search, strata_query_get_profile (query));
}
