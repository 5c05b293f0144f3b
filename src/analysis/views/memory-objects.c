/* Every metric by the cache line, the page or the mapping that its event's address lies in. */
#include "analysis/data/address-rows.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

#define NAMES_SHOWN 4

typedef struct
{
  StrataAddressKeys places;
  guint64 size;         /* of a line or page; 0 for mappings */
  GArray *first_places; /* guint32, by key; key 0 is for events without an address */
} Units;

static void
units_free (gpointer data)
{
  Units *self = data;

  g_free (self->places.keys);
  g_array_unref (self->first_places);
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
units_new (StrataQuery *query)
{
  Units *self = g_new0 (Units, 1);
  g_auto (StrataInterner) ids = { 0 };

  self->places = strata_address_keys_for (strata_query_get_profile (query));
  self->size = get_unit_size (query);
  self->first_places = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint32)), 1);
  for (guint32 i = 0; i < self->places.map->places->len; i++)
    {
      const StrataDataAddress *place = strata_data_map_get_address (self->places.map, i);

      if (self->size > 0)
        self->places.keys[i] = 1 + strata_interner_add (&ids, place->process, (guint64) place->address / self->size);
      else
        self->places.keys[i] = 1
                               + strata_interner_add (&ids, place->object,
                                                      place->object == STRATA_NONE && place->n_blocks > 0
                                                          ? 1
                                                          : strata_data_address_get_region_key (place));
      if (self->places.keys[i] == self->first_places->len)
        g_array_append_val (self->first_places, i);
    }
  return self;
}

static const StrataDataAddress *
get_place (const Units *self, gint64 key)
{
  return strata_data_map_get_address (self->places.map, g_array_index (self->first_places, guint32, key));
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  const Units *self = table->data;
  const StrataProfile *profile = strata_table_get_profile (table);

  if (key == 0)
    return g_strdup (_ ("<No data address>"));

  const StrataDataAddress *place = get_place (self, key);
  if (self->size == 0 && place->object != STRATA_NONE)
    return g_strdup (strata_profile_get_object (profile, place->object)->name);
  if (self->size == 0 && place->region != NULL)
    return strata_data_address_dup_region (place, profile);
  if (self->size == 0)
    return g_strdup (place->n_blocks > 0 ? _ ("<Heap>") : _ ("<Other memory>"));

  g_autofree char *start =
      g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", (guint64) place->address / self->size * self->size);
  return g_strjoin (" · ", start,
                    profile->processes->len > 1 ? strata_profile_get_process (profile, place->process)->label : NULL,
                    NULL);
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  const Units *self = table->data;

  if (key == 0)
    return g_strdup ("!(ADDRESS != 0)");
  return strata_addresses_dup_filter (strata_table_get_profile (table), &self->places, key, key);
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

  for (guint32 i = g_array_index (self->first_places, guint32, key);
       key > 0 && i < self->places.map->places->len && self->places.keys[i] == key && n_names <= NAMES_SHOWN; i++)
    {
      g_autofree char *name = strata_data_address_dup_name (strata_data_map_get_address (self->places.map, i),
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
  static const StrataRowKind memory_rows = { "memory", dup_name, dup_filter };
  Units *self = units_new (request->query);
  StrataGrouping grouping = { STRATA_ADDRESS_KINDS, STRATA_FIELD_TIME, strata_key_by_address, &self->places,
                              self->first_places->len };
  StrataTable *table = strata_group_events (request, &grouping, &memory_rows, STRATA_TOTALS_MEASURED, error);

  if (table == NULL)
    {
      units_free (self);
      return NULL;
    }
  table->data = self;
  table->destroy_data = units_free;
  strata_table_lead_with_addressed (table);
  if (self->size > 0)
    strata_table_add_text (table, "contents", _ ("Holds"), 0, dup_contents);
  return table;
}

const StrataView strata_memory_objects_view = { "memory-objects",
                                                N_ ("Memory Objects"),
                                                STRATA_SECTION_DATA,
                                                STRATA_ADDRESS_KINDS,
                                                compute_memory,
                                                strata_profile_has_data_addresses,
                                                .settings = 1 << STRATA_SETTING_MEMORY_UNIT };
