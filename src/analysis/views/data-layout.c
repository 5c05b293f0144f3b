/* The members of each structure that events refer to, in the order in which they lie in memory. The elements of an
 * array of structures are laid over one another. */
#include "analysis/data/address-rows.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const StrataVariable *variable;
  guint32 member; /* STRATA_NONE for the variable itself, which its members follow */
  gint64 address; /* of the variable, in the first process that refers to it */
} Part;

typedef struct
{
  StrataAddressKeys address_keys;
  GArray *parts; /* Part, by key; key 0 is for events in no structure */
} Layout;

static void
layout_free (gpointer data)
{
  Layout *self = data;

  g_array_unref (self->parts);
  g_free (self->address_keys.keys);
  g_free (self);
}

static Layout *
layout_new (const StrataDataMap *map)
{
  g_autoptr (GHashTable) first_keys = g_hash_table_new (NULL, NULL);
  Layout *self = g_new0 (Layout, 1);

  self->address_keys = strata_address_keys_for (map);
  self->parts = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Part)), 1);
  for (guint32 i = 0; i < self->address_keys.map->addresses->len; i++)
    {
      const StrataDataAddress *entry = strata_data_map_get_address (self->address_keys.map, i);
      const StrataVariable *variable = entry->variable;

      if (variable == NULL || variable->members->len == 0)
        continue;
      if (!g_hash_table_contains (first_keys, variable))
        {
          g_hash_table_insert (first_keys, (gpointer) variable, GUINT_TO_POINTER (self->parts->len));
          for (guint32 n = 0; n <= variable->members->len; n++)
            g_array_append_vals (self->parts, &(Part){ variable, n - 1, entry->address - (gint64) entry->offset }, 1);
        }
      self->address_keys.keys[i] = GPOINTER_TO_UINT (g_hash_table_lookup (first_keys, variable)) + 1
                                   + strata_variable_find_member (variable, entry->offset);
    }
  return self;
}

static const Part *
get_part (const StrataTable *table, gint64 key)
{
  return &g_array_index (((const Layout *) table->data)->parts, Part, key);
}

static StrataMember
get_member (const Part *part)
{
  if (part->member != STRATA_NONE)
    return g_array_index (part->variable->members, StrataMember, part->member);
  return (StrataMember){ 0, part->variable->size, part->variable->name, part->variable->type };
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  if (key == 0)
    return g_strdup (_ ("<In no structure>"));
  return g_strdup (get_member (get_part (table, key)).name != NULL ? get_member (get_part (table, key)).name
                                                                   : _ ("<hole>"));
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  const Layout *self = table->data;
  const Part *part = get_part (table, key);

  if (key == 0)
    return NULL;
  return strata_addresses_dup_filter (strata_table_get_profile (table), &self->address_keys, key,
                                      key + (part->member == STRATA_NONE ? part->variable->members->len : 0));
}

static char *
dup_type (const StrataTable *table, const StrataColumn *column, guint row)
{
  return table->keys[row] > 0 ? g_strdup (get_member (get_part (table, table->keys[row])).type) : NULL;
}

/* "0", or "0–1" for one that crosses a boundary: counted from the line in which the variable starts. */
static char *
dup_cache_lines (const StrataTable *table, const StrataColumn *column, guint row)
{
  if (table->keys[row] == 0)
    return NULL;

  const Part *part = get_part (table, table->keys[row]);
  StrataMember member = get_member (part);
  guint64 start = (guint64) part->address % STRATA_CACHE_LINE + member.offset;
  guint64 first = start / STRATA_CACHE_LINE, last = (start + member.size - 1) / STRATA_CACHE_LINE;

  if (first == last)
    return g_strdup_printf ("%" G_GUINT64_FORMAT, first);
  return g_strdup_printf ("%" G_GUINT64_FORMAT "–%" G_GUINT64_FORMAT, first, last);
}

/* A structure with an event in any member is shown whole. */
static void
complete_structures (const Layout *self, StrataTotals *totals)
{
  for (guint key = 1; key < totals->n_keys;)
    {
      guint n_parts = 1 + g_array_index (self->parts, Part, key).variable->members->len;

      memset (totals->used + key, memchr (totals->used + key, TRUE, n_parts) != NULL, n_parts);
      key += n_parts;
    }
}

static void
arrange_as_tree (StrataTable *table)
{
  table->parents = g_new (guint32, table->n_rows + 1);
  for (guint row = 0; row < table->n_rows; row++)
    {
      guint32 member = table->keys[row] > 0 ? get_part (table, table->keys[row])->member : STRATA_NONE;

      table->parents[row] = member != STRATA_NONE ? row - member - 1 : STRATA_NONE;
      for (guint i = 0; member != STRATA_NONE && i < table->columns->len; i++)
        {
          StrataColumn *column = g_ptr_array_index (table->columns, i);

          if (column->values != NULL)
            column->values[table->parents[row]] += column->values[row];
          else
            column->reals[table->parents[row]] += column->reals[row];
        }
    }
}

static void
add_attributes (StrataTable *table)
{
  StrataColumn *offset =
      strata_table_add_column (table, "offset", _ ("Offset"), STRATA_UNIT_NUMBER, STRATA_COLUMN_ATTRIBUTE);
  StrataColumn *size = strata_table_add_column (table, "size", _ ("Size"), STRATA_UNIT_BYTES, STRATA_COLUMN_ATTRIBUTE);

  for (guint row = 0; row < table->n_rows; row++)
    {
      const Part *part = get_part (table, table->keys[row]);

      offset->values[row] =
          table->parents[row] != STRATA_NONE ? (gint64) get_member (part).offset : STRATA_NOT_RECORDED;
      size->values[row] = table->keys[row] > 0 ? (gint64) get_member (part).size : STRATA_NOT_RECORDED;
    }
  strata_table_add_text (table, "cacheline", _ ("Cache Line"), 0, dup_cache_lines);
  strata_table_add_text (table, "type", _ ("Type"), 0, dup_type);
}

static StrataTable *
compute_layout (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind member_rows = { STRATA_SUBJECT_OTHER, dup_name, dup_filter };
  const StrataDataMap *map =
      strata_data_map_get (strata_query_get_profile (request->query), request->cancellable, error);

  if (map == NULL)
    return NULL;

  Layout *self = layout_new (map);
  StrataGrouping grouping = { STRATA_ADDRESS_KINDS, STRATA_FIELD_TIME, strata_key_by_address, &self->address_keys,
                              self->parts->len };
  g_autoptr (StrataTotals) totals = strata_totals_compute (request->query, &grouping, request->cancellable, error);

  if (totals == NULL)
    {
      layout_free (self);
      return NULL;
    }
  complete_structures (self, totals);

  StrataTable *table = strata_totals_to_table (totals, &member_rows, STRATA_TOTALS_MEASURED);
  table->data = self;
  table->destroy_data = layout_free;
  strata_table_hide_metrics_without_addresses (table);
  table->sort = NULL;
  arrange_as_tree (table);
  add_attributes (table);
  strata_table_note_missing_names (table, self->address_keys.map);
  return table;
}

const StrataView strata_data_layout_view = {
  "data-layout",        N_ ("Data Layout"), STRATA_SECTION_MEMORY,
  STRATA_ADDRESS_KINDS, compute_layout,     strata_profile_has_data_addresses
};
