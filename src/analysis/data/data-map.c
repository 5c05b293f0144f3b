#include "analysis/data/data-map.h"

#include "analysis/query/heap-blocks.h"
#include "base/sort.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

static gboolean
has_addresses (const StrataChunk *outline, gpointer unused)
{
  return outline->columns[STRATA_FIELD_ADDRESS].min != 0 || outline->columns[STRATA_FIELD_ADDRESS].max != 0;
}

gboolean
strata_profile_has_data_addresses (const StrataProfile *profile)
{
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    {
      const StrataEvents *events = strata_profile_find_events (profile, kind);

      for (guint i = 0; (STRATA_ADDRESS_KINDS & STRATA_KIND_BIT (kind)) && events != NULL && i < events->chunks->len;
           i++)
        if (has_addresses (g_ptr_array_index (events->chunks, i), NULL))
          return TRUE;
    }
  return FALSE;
}

static void
collect_addresses (StrataBatch *batch, gpointer data)
{
  StrataInterner *found = (StrataInterner *) data + batch->worker;
  const gint64 *addresses = strata_batch_get_field (batch, STRATA_FIELD_ADDRESS);

  for (guint i = 0; i < batch->n_events; i++)
    if (addresses[i] != 0)
      strata_interner_add (found, batch->chunk->process, addresses[i]);
}

static void
list_addresses (StrataDataMap *self, StrataQuery *query, GCancellable *cancellable)
{
  StrataInterner found[STRATA_MAX_WORKERS] = { 0 };
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));

  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    if (STRATA_ADDRESS_KINDS & STRATA_KIND_BIT (kind))
      strata_scan (query, strata_query_get_events (query, kind, 0), has_addresses, collect_addresses, found,
                   cancellable, NULL);
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    {
      for (guint i = 0; i < found[worker].len; i++)
        g_array_append_vals (entries, &(StrataSortEntry){ (gint64) found[worker].pairs[i].b, found[worker].pairs[i].a },
                             1);
      strata_interner_clear (&found[worker]);
    }

  /* By address, and then stably by process. */
  StrataSortEntry *all = (StrataSortEntry *) entries->data;
  strata_sort_entries (all, entries->len);
  for (guint i = 0; i < entries->len; i++)
    all[i] = (StrataSortEntry){ (gint64) all[i].item, all[i].key };
  strata_sort_entries (all, entries->len);
  for (guint i = 0; i < entries->len; i++)
    if (strata_interner_add (&self->ids, all[i].key, all[i].item) == self->addresses->len)
      g_array_append_vals (self->addresses, &(StrataDataAddress){ (gint64) all[i].item, all[i].key, STRATA_NONE }, 1);
}

#define ENTRY(index) (&g_array_index (self->addresses, StrataDataAddress, index))

/* The index of the first entry at or after an address of a process. */
static guint32
seek_address (const StrataDataMap *self, guint32 process, gint64 address)
{
  guint32 low = 0, high = self->addresses->len;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;
      const StrataDataAddress *entry = strata_data_map_get_address (self, middle);

      if (entry->process < process || (entry->process == process && entry->address < address))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* Assigns the mapping's object to the addresses that lie in it, and sets their offsets to their linked addresses. */
static void
assign_object (StrataDataMap *self, StrataProfile *profile, const StrataMapping *mapping)
{
  guint64 bias = 0, start = mapping->address, end = mapping->address + mapping->size;
  guint32 next = seek_address (self, mapping->process, (gint64) (start & G_MAXINT64));

  /* A binary is opened only if the process has some address at or above the mapping. */
  if (next == self->addresses->len || ENTRY (next)->process != mapping->process)
    return;

  StrataBinary *binary = strata_binary_for_object (profile, mapping->object);
  if (binary != NULL && !strata_binary_find_loaded_range (binary, mapping, &bias, &start, &end))
    return;
  for (guint32 i = seek_address (self, mapping->process, (gint64) (start & G_MAXINT64));
       i < self->addresses->len && ENTRY (i)->process == mapping->process && (guint64) ENTRY (i)->address < end; i++)
    {
      ENTRY (i)->object = mapping->object;
      ENTRY (i)->offset = ENTRY (i)->address - bias;
    }
}

/* @linked has a StrataSortEntry for each address in the binary: its linked address, and its index in the map. */
static void
assign_variables (StrataDataMap *self, StrataBinary *binary, GArray *linked)
{
  const StrataSortEntry *entries = (StrataSortEntry *) linked->data;
  g_autofree gint64 *addresses = g_new (gint64, linked->len);

  strata_sort_entries ((StrataSortEntry *) linked->data, linked->len);
  for (guint i = 0; i < linked->len; i++)
    addresses[i] = entries[i].key;

  GPtrArray *variables = strata_binary_find_variables (binary, addresses, linked->len);
  g_ptr_array_add (self->variables, variables);
  for (guint i = 0; i < linked->len; i++)
    {
      StrataDataAddress *entry = ENTRY (entries[i].item);

      entry->variable = strata_variables_find (variables, entry->offset);
      entry->offset -= entry->variable != NULL ? entry->variable->address : 0;
    }
}

static void
add_variables (StrataDataMap *self, StrataProfile *profile)
{
  g_autofree GArray **by_object = g_new0 (GArray *, profile->objects->len + 1);

  for (guint i = 0; i < profile->mappings->len; i++)
    assign_object (self, profile, &g_array_index (profile->mappings, StrataMapping, i));
  for (guint i = 0; i < self->addresses->len; i++)
    {
      guint32 object = ENTRY (i)->object;

      if (object == STRATA_NONE)
        continue;
      if (by_object[object] == NULL)
        by_object[object] = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));
      g_array_append_vals (by_object[object], &(StrataSortEntry){ (gint64) ENTRY (i)->offset, i }, 1);
    }
  for (guint object = 0; object < profile->objects->len; object++)
    {
      g_autoptr (GArray) linked = by_object[object];
      StrataBinary *binary = linked != NULL ? strata_binary_for_object (profile, object) : NULL;

      if (binary != NULL)
        assign_variables (self, binary, linked);
    }
}

typedef struct
{
  StrataDataMap *map;
  GArray *moments;   /* StrataSortEntry: for each address in turn, the times of its events in order */
  guint32 *starts;   /* where each address's moments start */
  StrataRange *uses; /* for each address, the times of its first and last event */
  gboolean has_heap; /* without it, the moments are not needed */
  GMutex lock;
} Search;

static void
collect_moments (StrataBatch *batch, gpointer data)
{
  Search *search = data;
  const gint64 *addresses = strata_batch_get_field (batch, STRATA_FIELD_ADDRESS);
  const gint64 *times = strata_batch_get_field (batch, STRATA_FIELD_TIME);
  guint32 indices[STRATA_CHUNK_SIZE];
  guint n_events = batch->n_events;

  for (guint i = 0; i < n_events; i++)
    indices[i] = strata_interner_find (&search->map->ids, batch->chunk->process, addresses[i]);
  g_mutex_lock (&search->lock);
  for (guint i = 0; i < n_events; i++)
    {
      if (indices[i] == STRATA_NONE)
        continue;
      search->uses[indices[i]].start = MIN (search->uses[indices[i]].start, times[i]);
      search->uses[indices[i]].end = MAX (search->uses[indices[i]].end, times[i]);
      if (search->has_heap)
        g_array_append_vals (search->moments, &(StrataSortEntry){ times[i], indices[i] }, 1);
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

/* Memory is reused all the time, so a block is kept only if some event referred to the address during the block's
 * life. */
static gboolean
has_event (const Search *search, const StrataBlockAtAddress *block)
{
  const StrataSortEntry *moments =
      &g_array_index (search->moments, StrataSortEntry, search->starts[block->address_index]);
  guint n_moments = search->starts[block->address_index + 1] - search->starts[block->address_index];
  gsize n_by_end = strata_count_at_most (&moments->key, n_moments, sizeof *moments, block->end);

  return n_by_end > 0 && moments[n_by_end - 1].key >= block->start;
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
    for (guint32 index = blocks.categories[i] <= STRATA_HEAP_LEAKED_BLOCK ? seek_address (self, process, addresses[i])
                                                                          : STRATA_NONE;
         index < self->addresses->len && ENTRY (index)->process == process
         && ENTRY (index)->address - addresses[i] < blocks.sizes[i];
         index++)
      {
        StrataBlockAtAddress block = { blocks.times[i],
                                       blocks.leaked[i] > 0 ? G_MAXINT64 : blocks.times[i] + blocks.lifetimes[i], index,
                                       stacks[i], ENTRY (index)->address - addresses[i] };

        if (!has_event (search, &block))
          continue;
        g_mutex_lock (&search->lock);
        g_array_append_val (self->blocks, block);
        g_mutex_unlock (&search->lock);
      }
}

static int
compare_blocks (gconstpointer a, gconstpointer b)
{
  const StrataBlockAtAddress *first = a, *second = b;

  if (first->address_index != second->address_index)
    return first->address_index < second->address_index ? -1 : 1;
  return (first->start > second->start) - (first->start < second->start);
}

/* An address belongs to the last region that began before its first event. If another region began while the address
 * was still in use, @is_shared is set. */
static void
assign_region (const Search *search, const StrataRegion *region, guint8 *is_shared)
{
  const StrataDataMap *self = search->map;

  for (guint32 i = seek_address (self, region->process, (gint64) (region->address & G_MAXINT64));
       i < self->addresses->len && ENTRY (i)->process == region->process
       && (guint64) ENTRY (i)->address - region->address < region->size;
       i++)
    if (region->start > search->uses[i].start)
      is_shared[i] |= region->start <= search->uses[i].end;
    else if (ENTRY (i)->region == NULL || region->start >= ENTRY (i)->region->start)
      ENTRY (i)->region = region;
}

static void
add_regions (const Search *search, const StrataProfile *profile)
{
  const StrataDataMap *self = search->map;
  g_autofree guint8 *is_shared = g_new0 (guint8, self->addresses->len + 1);

  for (guint i = 0; i < profile->regions->len; i++)
    assign_region (search, &g_array_index (profile->regions, StrataRegion, i), is_shared);
  for (guint i = 0; i < self->addresses->len; i++)
    {
      StrataDataAddress *entry = ENTRY (i);

      if (entry->region != NULL
          && (is_shared[i] || entry->object != STRATA_NONE || entry->n_blocks > 0
              || (entry->region->file == NULL && entry->region->thread == STRATA_NONE)))
        entry->region = NULL;
    }
}

/* Finds the heap blocks, and then the stacks and mapped files. */
static void
add_blocks (StrataDataMap *self, StrataQuery *query, GCancellable *cancellable)
{
  const StrataEvents *heap = strata_query_get_events (query, STRATA_KIND_HEAP, 0);
  g_autoptr (GArray) moments = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));
  g_autofree guint32 *starts = g_new0 (guint32, self->addresses->len + 1);
  g_autofree StrataRange *uses = g_new0 (StrataRange, self->addresses->len + 1);
  Search search = { self, moments, starts, uses, heap != NULL };

  for (guint i = 0; i < self->addresses->len; i++)
    uses[i] = (StrataRange){ G_MAXINT64, G_MININT64 };
  g_mutex_init (&search.lock);
  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    if (STRATA_ADDRESS_KINDS & STRATA_KIND_BIT (kind))
      strata_scan (query, strata_query_get_events (query, kind, 0), NULL, collect_moments, &search, cancellable, NULL);
  order_moments (&search);
  strata_scan (query, heap, NULL, collect_blocks, &search, cancellable, NULL);
  g_mutex_clear (&search.lock);

  g_array_sort (self->blocks, compare_blocks);
  for (guint i = self->blocks->len; i-- > 0;)
    {
      StrataDataAddress *entry = ENTRY (g_array_index (self->blocks, StrataBlockAtAddress, i).address_index);

      entry->first_block = i;
      entry->n_blocks++;
    }
  add_regions (&search, strata_query_get_profile (query));
}

static void
data_map_free (gpointer data)
{
  StrataDataMap *self = data;

  g_array_unref (self->addresses);
  g_array_unref (self->blocks);
  g_ptr_array_unref (self->variables);
  strata_interner_clear (&self->ids);
  g_free (self);
}

static gpointer
data_map_new (StrataProfile *profile, gpointer unused, GCancellable *cancellable)
{
  g_autoptr (StrataQuery) query = strata_query_new (profile, NULL, STRATA_ALL_TIME, NULL, NULL, NULL);
  StrataDataMap *self = g_new0 (StrataDataMap, 1);

  self->addresses = g_array_new (FALSE, FALSE, sizeof (StrataDataAddress));
  self->blocks = g_array_new (FALSE, FALSE, sizeof (StrataBlockAtAddress));
  self->variables = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  list_addresses (self, query, cancellable);
  g_assert_cmpuint (self->ids.len, ==, self->addresses->len);
  if (self->addresses->len > 0 && !g_cancellable_is_cancelled (cancellable))
    {
      add_variables (self, profile);
      add_blocks (self, query, cancellable);
    }
  if (g_cancellable_is_cancelled (cancellable))
    g_clear_pointer (&self, data_map_free);
  return self;
}

const StrataDataMap *
strata_data_map_get (StrataProfile *profile, GCancellable *cancellable, GError **error)
{
  return strata_profile_get_derived (profile, "data-map", data_map_new, NULL, data_map_free, cancellable, error);
}

const StrataDataAddress *
strata_data_map_find (const StrataDataMap *self, guint32 process, gint64 address)
{
  guint32 index = address != 0 ? strata_interner_find (&self->ids, process, address) : STRATA_NONE;

  return index != STRATA_NONE ? strata_data_map_get_address (self, index) : NULL;
}

const StrataBlockAtAddress *
strata_data_map_find_block (const StrataDataMap *self, const StrataDataAddress *entry, gint64 time)
{
  if (entry->n_blocks == 0)
    return NULL;

  const StrataBlockAtAddress *blocks = &g_array_index (self->blocks, StrataBlockAtAddress, entry->first_block);
  gsize n_begun = strata_count_at_most (&blocks->start, entry->n_blocks, sizeof *blocks, time);
  return n_begun > 0 && time <= blocks[n_begun - 1].end ? &blocks[n_begun - 1] : NULL;
}

char *
strata_data_address_dup_name (const StrataDataAddress *self, gboolean with_index)
{
  const StrataVariable *variable = self->variable;

  if (variable == NULL)
    return NULL;

  GString *name = g_string_new (variable->name);
  guint32 index = strata_variable_find_member (variable, self->offset);
  const StrataMember *member = index != STRATA_NONE ? &g_array_index (variable->members, StrataMember, index) : NULL;
  guint64 rest = self->offset % variable->element_size - (member != NULL ? member->offset : 0);

  if (variable->element_size < variable->size && with_index)
    g_string_append_printf (name, "[%" G_GUINT64_FORMAT "]", self->offset / variable->element_size);
  else if (variable->element_size < variable->size)
    g_string_append (name, "[]");
  if (member != NULL)
    g_string_append_printf (name, ".%s", member->name != NULL ? member->name : _ ("<hole>"));
  if (rest > 0 && with_index)
    g_string_append_printf (name, "+%" G_GUINT64_FORMAT, rest);
  return g_string_free (name, FALSE);
}

char *
strata_data_address_dup_region (const StrataDataAddress *self, const StrataProfile *profile)
{
  if (self->region == NULL)
    return NULL;
  if (self->region->file != NULL)
    return g_strdup_printf (_ ("Mapped file %s"), self->region->file);
  return g_strdup_printf (_ ("Stack of %s"), strata_profile_get_thread_label (profile, self->region->thread));
}

guint64
strata_data_address_get_region_key (const StrataDataAddress *self)
{
  if (self->region == NULL)
    return 0;
  return self->region->file != NULL ? GPOINTER_TO_SIZE (self->region->file) : ~(guint64) self->region->thread;
}

void
strata_table_note_missing_names (StrataTable *table, const StrataDataMap *map)
{
  const StrataProfile *profile = strata_table_get_profile (table);
  gboolean lacks_types = FALSE, lacks_heap = FALSE;

  for (guint i = 0; i < map->addresses->len; i++)
    {
      const StrataDataAddress *entry = strata_data_map_get_address (map, i);

      lacks_heap |= entry->object == STRATA_NONE && entry->region == NULL
                    && strata_profile_find_events (profile, STRATA_KIND_HEAP) == NULL;
      lacks_types |= entry->object != STRATA_NONE && strata_profile_get_object (profile, entry->object)->is_program
                     && entry->variable != NULL && entry->variable->type == NULL;
    }
  if (lacks_types)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "no-debug-info",
                         _ ("To see the members of variables, compile the program with -g."));
  if (lacks_heap)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "no-heap-names",
                         _ ("To name addresses on the heap, record with “strata record --heap” or gprofng's “-H on”."));
}
