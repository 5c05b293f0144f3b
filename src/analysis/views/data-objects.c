/* Every metric by the variable, member, heap block, stack or file that its event's address lies in. */
#include "analysis/data/address-rows.h"
#include "analysis/query/call-sites.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

/* The keys after these are the static objects, and then the allocating stacks. */
enum
{
  KEY_NO_ADDRESS,
  KEY_UNKNOWN,
  KEY_UNUSED_BLOCKS, /* allocations of the stacks in whose blocks no event lies */
  N_SPECIAL_KEYS
};

typedef struct
{
  StrataAddressKeys places;
  StrataSites sites;
  guint8 *used_stacks;
  GArray *first_places; /* guint32: a place in each static object */
} Objects;

static void
objects_free (gpointer data)
{
  Objects *self = data;

  g_free (self->places.keys);
  g_free (self->used_stacks);
  g_array_unref (self->first_places);
  g_free (self);
}

static Objects *
objects_new (StrataQuery *query)
{
  Objects *self = g_new0 (Objects, 1);
  g_auto (StrataInterner) ids = { 0 };

  self->places = strata_address_keys_for (strata_query_get_profile (query));
  self->sites = strata_sites_for (query, STRATA_HEAP_KINDS);
  self->first_places = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->used_stacks = g_new0 (guint8, self->sites.profile->stacks.len);
  for (guint i = 0; i < self->places.map->covering_blocks->len; i++)
    self->used_stacks[g_array_index (self->places.map->covering_blocks, StrataCoveringBlock, i).stack] = TRUE;
  for (guint32 i = 0; i < self->places.map->places->len; i++)
    {
      const StrataDataAddress *place = strata_data_map_get_address (self->places.map, i);

      self->places.keys[i] = KEY_UNKNOWN;
      if (place->object == STRATA_NONE && place->region == NULL)
        continue;

      guint32 part =
          place->variable != NULL ? strata_variable_find_member (place->variable, place->offset) : place->object;
      guint32 id = strata_interner_add (
          &ids, GPOINTER_TO_SIZE (place->variable) | strata_data_address_get_region_key (place), part);
      if (id == self->first_places->len)
        g_array_append_val (self->first_places, i);
      self->places.keys[i] = N_SPECIAL_KEYS + id;
    }
  return self;
}

static gint64
get_first_stack_key (const Objects *self)
{
  return N_SPECIAL_KEYS + self->first_places->len;
}

static void
get_objects (StrataBatch *batch, gint64 *keys, gpointer data)
{
  const Objects *self = data;
  const gint64 *addresses = strata_batch_get_field (batch, STRATA_FIELD_ADDRESS);
  const gint64 *times = strata_batch_get_field (batch, STRATA_FIELD_TIME);
  const gint64 *stacks = strata_batch_get_field (batch, STRATA_FIELD_STACK);
  const gint64 *categories = strata_batch_get_field (batch, STRATA_FIELD_CATEGORY);

  for (guint i = 0; i < batch->n_events; i++)
    {
      if (batch->events->kind == STRATA_KIND_HEAP)
        {
          gint64 key = self->used_stacks[stacks[i]] ? get_first_stack_key (self) + stacks[i] : KEY_UNUSED_BLOCKS;

          keys[i] = categories[i] <= STRATA_HEAP_LEAKED_BLOCK ? key : -1;
          continue;
        }

      const StrataDataAddress *place = strata_data_map_find (self->places.map, batch->chunk->process, addresses[i]);
      keys[i] =
          place != NULL ? self->places.keys[place - strata_data_map_get_address (self->places.map, 0)] : KEY_NO_ADDRESS;

      const StrataCoveringBlock *covering =
          keys[i] == KEY_UNKNOWN ? strata_data_map_find_block (self->places.map, place, times[i]) : NULL;
      if (covering != NULL)
        keys[i] = get_first_stack_key (self) + covering->stack;
    }
}

/* NULL unless @key is a static object's. */
static const StrataDataAddress *
get_place (const Objects *self, gint64 key)
{
  if (key < N_SPECIAL_KEYS || key >= get_first_stack_key (self))
    return NULL;
  return strata_data_map_get_address (self->places.map,
                                      g_array_index (self->first_places, guint32, key - N_SPECIAL_KEYS));
}

static guint32
get_stack (const StrataTable *table, gint64 key)
{
  return key >= get_first_stack_key (table->data) ? key - get_first_stack_key (table->data) : STRATA_NONE;
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  static const char *const special_names[] = { N_ ("<No data address>"), N_ ("<Other memory>"), N_ ("<Other blocks>") };
  const Objects *self = table->data;
  const StrataDataAddress *place = get_place (self, key);

  if (key < N_SPECIAL_KEYS)
    return g_strdup (_ (special_names[key]));
  if (place != NULL && place->variable != NULL)
    return strata_data_address_dup_name (place, FALSE);
  if (place != NULL && place->region != NULL)
    return strata_data_address_dup_region (place, self->sites.profile);
  if (place != NULL)
    return g_strdup_printf (_ ("<Unnamed part of %s>"),
                            strata_profile_get_object (self->sites.profile, place->object)->name);

  g_autofree char *site = strata_sites_describe (&self->sites, get_stack (table, key));
  return g_strdup_printf (_ ("Blocks from %s"), site);
}

static char *
dup_identity (const StrataTable *table, gint64 key)
{
  guint32 stack = get_stack (table, key);

  return stack != STRATA_NONE ? strata_sites_dup_identity (&((const Objects *) table->data)->sites, stack)
                              : dup_name (table, key);
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  const Objects *self = table->data;

  if (key == KEY_NO_ADDRESS)
    return g_strdup ("KIND != 'heap' && !(ADDRESS != 0)");
  if (get_stack (table, key) != STRATA_NONE)
    return strata_blocks_dup_filter (self->sites.profile, self->places.map, get_stack (table, key));
  /* A place on the heap is of unknown use only at times. */
  if (key == KEY_UNKNOWN && self->places.map->covering_blocks->len > 0)
    return NULL;
  return strata_addresses_dup_filter (self->sites.profile, &self->places, key, key);
}

static char *
dup_location (const StrataTable *table, gint64 key)
{
  guint32 stack = get_stack (table, key);

  return stack != STRATA_NONE ? strata_sites_dup_location (&((const Objects *) table->data)->sites, stack) : NULL;
}

static char *
dup_type (const StrataTable *table, const StrataColumn *column, guint row)
{
  const StrataDataAddress *place = get_place (table->data, table->keys[row]);

  if (place == NULL || place->variable == NULL)
    return NULL;

  guint32 member = strata_variable_find_member (place->variable, place->offset);
  return g_strdup (member != STRATA_NONE ? g_array_index (place->variable->members, StrataMember, member).type
                                         : place->variable->type);
}

static StrataTable *
compute_objects (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind object_rows = {
    "data-object", dup_name, dup_filter, dup_identity, get_stack, dup_location
  };
  Objects *self = objects_new (request->query);
  StrataGrouping grouping = { request->view->kinds, STRATA_FIELD_TIME, get_objects, self,
                              get_first_stack_key (self) + self->sites.profile->stacks.len };
  StrataTable *table = strata_group_events (request, &grouping, &object_rows, STRATA_TOTALS_MEASURED, error);

  if (table == NULL)
    {
      objects_free (self);
      return NULL;
    }
  table->data = self;
  table->destroy_data = objects_free;
  for (guint row = 0; row < table->n_rows; row++)
    if (get_stack (table, table->keys[row]) != STRATA_NONE)
      strata_sites_prepare (&self->sites, get_stack (table, table->keys[row]));
  strata_table_lead_with_addressed (table);
  strata_table_add_text (table, "type", _ ("Type"), 0, dup_type);
  strata_table_note_missing_names (table, self->places.map);
  return table;
}

const StrataView strata_data_objects_view = { "data-objects",      N_ ("Data Objects"),
                                              STRATA_SECTION_DATA, STRATA_ADDRESS_KINDS | STRATA_HEAP_KINDS,
                                              compute_objects,     strata_profile_has_data_addresses };
