#include "analysis/data/data-map.h"

#include "analysis/data/address-owners.h"
#include "base/sort.h"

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
meet_addresses (StrataBatch *batch, gpointer data)
{
  StrataInterner *met = (StrataInterner *) data + batch->worker;
  const gint64 *addresses = strata_batch_get_field (batch, STRATA_FIELD_ADDRESS);

  for (guint i = 0; i < batch->n_events; i++)
    if (addresses[i] != 0)
      strata_interner_add (met, batch->chunk->process, addresses[i]);
}

static void
list_places (StrataDataMap *self, StrataQuery *query)
{
  StrataInterner met[STRATA_MAX_WORKERS] = { 0 };
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (StrataSortEntry));

  for (guint kind = 0; kind < STRATA_N_KINDS; kind++)
    if (STRATA_ADDRESS_KINDS & STRATA_KIND_BIT (kind))
      strata_scan (query, strata_query_get_events (query, kind, 0), has_addresses, meet_addresses, met, NULL, NULL);
  for (guint worker = 0; worker < STRATA_MAX_WORKERS; worker++)
    {
      for (guint i = 0; i < met[worker].len; i++)
        g_array_append_vals (entries, &(StrataSortEntry){ (gint64) met[worker].pairs[i].b, met[worker].pairs[i].a }, 1);
      strata_interner_clear (&met[worker]);
    }

  /* By address, and then stably by process. */
  StrataSortEntry *all = (StrataSortEntry *) entries->data;
  strata_sort_entries (all, entries->len);
  for (guint i = 0; i < entries->len; i++)
    all[i] = (StrataSortEntry){ (gint64) all[i].item, all[i].key };
  strata_sort_entries (all, entries->len);
  for (guint i = 0; i < entries->len; i++)
    if (strata_interner_add (&self->ids, all[i].key, all[i].item) == self->places->len)
      g_array_append_vals (self->places, &(StrataDataAddress){ (gint64) all[i].item, all[i].key, STRATA_NONE }, 1);
}

static gpointer
data_map_new (StrataProfile *profile, gpointer unused)
{
  g_autoptr (StrataQuery) query = strata_query_new (profile, NULL, STRATA_ALL_TIME, NULL, NULL);
  StrataDataMap *self = g_new0 (StrataDataMap, 1);

  self->places = g_array_new (FALSE, FALSE, sizeof (StrataDataAddress));
  self->covering_blocks = g_array_new (FALSE, FALSE, sizeof (StrataCoveringBlock));
  self->variables = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  list_places (self, query);
  if (self->places->len > 0)
    {
      strata_data_map_add_variables (self, profile);
      strata_data_map_add_blocks (self, query);
    }
  return self;
}

static void
data_map_free (gpointer data)
{
  StrataDataMap *self = data;

  g_array_unref (self->places);
  g_array_unref (self->covering_blocks);
  g_ptr_array_unref (self->variables);
  strata_interner_clear (&self->ids);
  g_free (self);
}

const StrataDataMap *
strata_data_map_get (StrataProfile *profile)
{
  return strata_profile_get_derived (profile, "data-map", data_map_new, NULL, data_map_free);
}

const StrataDataAddress *
strata_data_map_find (const StrataDataMap *self, guint32 process, gint64 address)
{
  guint32 index = address != 0 ? strata_interner_find (&self->ids, process, address) : STRATA_NONE;

  return index != STRATA_NONE ? strata_data_map_get_address (self, index) : NULL;
}

guint32
strata_data_map_seek (const StrataDataMap *self, guint32 process, gint64 address)
{
  guint32 low = 0, high = self->places->len;

  while (low < high)
    {
      guint32 middle = low + (high - low) / 2;
      const StrataDataAddress *place = strata_data_map_get_address (self, middle);

      if (place->process < process || (place->process == process && place->address < address))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const StrataCoveringBlock *
strata_data_map_find_block (const StrataDataMap *self, const StrataDataAddress *place, gint64 time)
{
  if (place->n_blocks == 0)
    return NULL;

  const StrataCoveringBlock *covering_blocks =
      &g_array_index (self->covering_blocks, StrataCoveringBlock, place->first_block);
  gsize n_begun = strata_count_at_most (&covering_blocks->start, place->n_blocks, sizeof *covering_blocks, time);
  return n_begun > 0 && time <= covering_blocks[n_begun - 1].end ? &covering_blocks[n_begun - 1] : NULL;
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
  return g_strdup_printf (_ ("Stack of %s"), strata_profile_get_thread (profile, self->region->thread)->label);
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

  for (guint i = 0; i < map->places->len; i++)
    {
      const StrataDataAddress *place = strata_data_map_get_address (map, i);

      lacks_heap |= place->object == STRATA_NONE && place->region == NULL
                    && strata_profile_find_events (profile, STRATA_KIND_HEAP) == NULL;
      lacks_types |= place->object != STRATA_NONE && strata_profile_get_object (profile, place->object)->is_program
                     && place->variable != NULL && place->variable->type == NULL;
    }
  if (lacks_types)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "no-debug-info",
                         _ ("To see the members of variables, compile the program with -g."));
  if (lacks_heap)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "no-heap-names",
                         _ ("To name addresses on the heap, record with “strata record --heap” or gprofng's “-H on”."));
}
