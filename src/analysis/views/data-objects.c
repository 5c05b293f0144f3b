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
  StrataAddressKeys address_keys;
  StrataSites sites;
  guint8 *used_stacks;
  GArray *first_addresses; /* guint32: the index of an address in each static object */
} Objects;

static void
objects_free (gpointer data)
{
  Objects *self = data;

  g_free (self->address_keys.keys);
  g_free (self->used_stacks);
  g_array_unref (self->first_addresses);
  g_free (self);
}

static Objects *
objects_new (StrataQuery *query, const StrataDataMap *map)
{
  Objects *self = g_new0 (Objects, 1);
  g_auto (StrataInterner) ids = { 0 };

  self->address_keys = strata_address_keys_for (map);
  self->sites = strata_sites_for (query, STRATA_HEAP_KINDS);
  self->first_addresses = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->used_stacks = g_new0 (guint8, self->sites.profile->stacks.len);
  for (guint i = 0; i < self->address_keys.map->blocks->len; i++)
    self->used_stacks[g_array_index (self->address_keys.map->blocks, StrataBlockAtAddress, i).stack] = TRUE;
  for (guint32 i = 0; i < self->address_keys.map->addresses->len; i++)
    {
      const StrataDataAddress *entry = strata_data_map_get_address (self->address_keys.map, i);

      self->address_keys.keys[i] = KEY_UNKNOWN;
      if (entry->object == STRATA_NONE && entry->region == NULL)
        continue;

      guint32 part =
          entry->variable != NULL ? strata_variable_find_member (entry->variable, entry->offset) : entry->object;
      guint32 id = strata_interner_add (
          &ids, GPOINTER_TO_SIZE (entry->variable) | strata_data_address_get_region_key (entry), part);
      if (id == self->first_addresses->len)
        g_array_append_val (self->first_addresses, i);
      self->address_keys.keys[i] = N_SPECIAL_KEYS + id;
    }
  return self;
}

static gint64
get_first_stack_key (const Objects *self)
{
  return N_SPECIAL_KEYS + self->first_addresses->len;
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

      const StrataDataAddress *entry =
          strata_data_map_find (self->address_keys.map, batch->chunk->process, addresses[i]);
      keys[i] = entry != NULL ? self->address_keys.keys[entry - strata_data_map_get_address (self->address_keys.map, 0)]
                              : KEY_NO_ADDRESS;

      const StrataBlockAtAddress *block =
          keys[i] == KEY_UNKNOWN ? strata_data_map_find_block (self->address_keys.map, entry, times[i]) : NULL;
      if (block != NULL)
        keys[i] = get_first_stack_key (self) + block->stack;
    }
}

/* NULL unless @key is a static object's. */
static const StrataDataAddress *
get_address (const Objects *self, gint64 key)
{
  if (key < N_SPECIAL_KEYS || key >= get_first_stack_key (self))
    return NULL;
  return strata_data_map_get_address (self->address_keys.map,
                                      g_array_index (self->first_addresses, guint32, key - N_SPECIAL_KEYS));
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
  const StrataDataAddress *entry = get_address (self, key);

  if (key < N_SPECIAL_KEYS)
    return g_strdup (_ (special_names[key]));
  if (entry != NULL && entry->variable != NULL)
    return strata_data_address_dup_name (entry, FALSE);
  if (entry != NULL && entry->region != NULL)
    return strata_data_address_dup_region (entry, self->sites.profile);
  if (entry != NULL)
    return g_strdup_printf (_ ("<Unnamed part of %s>"),
                            strata_profile_get_object (self->sites.profile, entry->object)->name);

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
    return strata_blocks_dup_filter (self->sites.profile, self->address_keys.map, get_stack (table, key));
  /* An address on the heap is unknown only between its blocks, which a filter of addresses cannot say. */
  if (key == KEY_UNKNOWN && self->address_keys.map->blocks->len > 0)
    return NULL;
  return strata_addresses_dup_filter (self->sites.profile, &self->address_keys, key, key);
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
  const StrataDataAddress *entry = get_address (table->data, table->keys[row]);

  if (entry == NULL || entry->variable == NULL)
    return NULL;

  guint32 member = strata_variable_find_member (entry->variable, entry->offset);
  return g_strdup (member != STRATA_NONE ? g_array_index (entry->variable->members, StrataMember, member).type
                                         : entry->variable->type);
}

static StrataTable *
compute_objects (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind object_rows = { STRATA_SUBJECT_OTHER, dup_name,  dup_filter,
                                             dup_identity,         get_stack, dup_location };
  const StrataDataMap *map =
      strata_data_map_get (strata_query_get_profile (request->query), request->cancellable, error);

  if (map == NULL || strata_query_load_paths (request->query, request->cancellable, error) == NULL)
    return NULL;

  Objects *self = objects_new (request->query, map);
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
  strata_table_hide_metrics_without_addresses (table);
  strata_table_add_text (table, "type", _ ("Type"), 0, dup_type);
  strata_table_note_missing_names (table, self->address_keys.map);
  return table;
}

const StrataView strata_data_objects_view = { "data-objects",        N_ ("Data Objects"),
                                              STRATA_SECTION_MEMORY, STRATA_ADDRESS_KINDS | STRATA_HEAP_KINDS,
                                              compute_objects,       strata_profile_has_data_addresses };
