/* Every metric by the cache line, the page or the mapping that its event's address lies in. */
#include "analysis/data/address-rows.h"
#include "analysis/views/list.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

#define NAMES_SHOWN 4

typedef struct
{
  StrataAddressKeys address_keys;
  guint64 size;            /* of a line or page; 0 for mappings */
  GArray *first_addresses; /* guint32, by key; key 0 is for events without an address */
} Units;

static void
units_free (gpointer data)
{
  Units *self = data;

  g_free (self->address_keys.keys);
  g_array_unref (self->first_addresses);
  g_free (self);
}

static guint64
get_unit_size (const StrataQuery *query)
{
  const StrataSettings *settings = strata_query_get_settings (query);
  const char *page = strata_profile_find_fact (strata_query_get_profile (query), 0, "page-size");

  if (strata_settings_has (settings, STRATA_SETTING_MEMORY_UNIT, "page"))
    return page != NULL ? CLAMP (g_ascii_strtoull (page, NULL, 10), 4096, 1 << 30) : 4096;
  return strata_settings_has (settings, STRATA_SETTING_MEMORY_UNIT, "mapping") ? 0 : STRATA_CACHE_LINE;
}

static Units *
units_new (StrataQuery *query, const StrataDataMap *map)
{
  Units *self = g_new0 (Units, 1);
  g_auto (StrataInterner) ids = { 0 };

  self->address_keys = strata_address_keys_for (map);
  self->size = get_unit_size (query);
  self->first_addresses = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint32)), 1);
  for (guint32 i = 0; i < self->address_keys.map->addresses->len; i++)
    {
      const StrataDataAddress *entry = strata_data_map_get_address (self->address_keys.map, i);

      if (self->size > 0)
        self->address_keys.keys[i] =
            1 + strata_interner_add (&ids, entry->process, (guint64) entry->address / self->size);
      else
        self->address_keys.keys[i] = 1
                                     + strata_interner_add (&ids, entry->object,
                                                            entry->object == STRATA_NONE && entry->n_blocks > 0
                                                                ? 1
                                                                : strata_data_address_get_region_key (entry));
      if (self->address_keys.keys[i] == self->first_addresses->len)
        g_array_append_val (self->first_addresses, i);
    }
  return self;
}

static const StrataDataAddress *
get_address (const Units *self, gint64 key)
{
  return strata_data_map_get_address (self->address_keys.map, g_array_index (self->first_addresses, guint32, key));
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  const Units *self = table->data;
  const StrataProfile *profile = strata_table_get_profile (table);

  if (key == 0)
    return g_strdup (_ ("<No data address>"));

  const StrataDataAddress *entry = get_address (self, key);
  if (self->size == 0 && entry->object != STRATA_NONE)
    return g_strdup (strata_profile_get_object (profile, entry->object)->name);
  if (self->size == 0 && entry->region != NULL)
    return strata_data_address_dup_region (entry, profile);
  if (self->size == 0)
    return g_strdup (entry->n_blocks > 0 ? _ ("<Heap>") : _ ("<Other memory>"));

  g_autofree char *start =
      g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", (guint64) entry->address / self->size * self->size);
  return g_strjoin (" · ", start,
                    profile->processes->len > 1 ? strata_profile_get_process_label (profile, entry->process) : NULL,
                    NULL);
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  const Units *self = table->data;

  if (key == 0)
    return g_strdup ("!(ADDRESS != 0)");
  return strata_addresses_dup_filter (strata_table_get_profile (table), &self->address_keys, key, key);
}

/* Two busy variables in one line are the mark of false sharing. */
static char *
dup_contents (const StrataTable *table, const StrataColumn *column, guint row)
{
  const Units *self = table->data;
  gint64 key = table->keys[row];
  GString *names = g_string_new (NULL);
  g_autofree char *previous = NULL;
  guint n_names = 0;

  for (guint32 i = g_array_index (self->first_addresses, guint32, key);
       key > 0 && i < self->address_keys.map->addresses->len && self->address_keys.keys[i] == key
       && n_names <= NAMES_SHOWN;
       i++)
    {
      g_autofree char *name = strata_data_address_dup_name (strata_data_map_get_address (self->address_keys.map, i),
                                                            self->size == STRATA_CACHE_LINE);

      if (name == NULL || g_strcmp0 (name, previous) == 0)
        continue;
      g_string_append_printf (names, "%s%s", n_names > 0 ? ", " : "", n_names < NAMES_SHOWN ? name : "…");
      n_names++;
      g_free (previous);
      previous = g_steal_pointer (&name);
    }
  return g_string_free (names, FALSE);
}

static StrataTable *
compute_memory (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind memory_rows = { STRATA_SUBJECT_OTHER, dup_name, dup_filter };
  const StrataDataMap *map =
      strata_data_map_get (strata_query_get_profile (request->query), request->cancellable, error);

  if (map == NULL)
    return NULL;

  Units *self = units_new (request->query, map);
  StrataGrouping grouping = { STRATA_ADDRESS_KINDS, STRATA_FIELD_TIME, strata_key_by_address, &self->address_keys,
                              self->first_addresses->len };
  StrataTable *table = strata_group_events (request, &grouping, &memory_rows, STRATA_TOTALS_MEASURED, error);

  if (table == NULL)
    {
      units_free (self);
      return NULL;
    }
  table->data = self;
  table->destroy_data = units_free;
  strata_table_hide_metrics_without_addresses (table);
  if (self->size > 0)
    strata_table_add_text (table, "contents", _ ("Holds"), 0, dup_contents);
  return table;
}

const StrataView strata_memory_objects_view = { "memory-objects",
                                                N_ ("Memory Objects"),
                                                STRATA_SECTION_MEMORY,
                                                STRATA_ADDRESS_KINDS,
                                                compute_memory,
                                                strata_profile_has_data_addresses,
                                                .settings = STRATA_SETTING_LIST (STRATA_SETTING_MEMORY_UNIT) };
