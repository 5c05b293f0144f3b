#include "analysis/data/address-rows.h"

#define MAX_TERMS 64

StrataAddressKeys
strata_address_keys_for (const StrataDataMap *map)
{
  return (StrataAddressKeys){ map, g_new0 (guint32, map->addresses->len + 1) };
}

void
strata_key_by_address (StrataBatch *batch, gint64 *keys, gpointer address_keys)
{
  const StrataAddressKeys *self = address_keys;
  const gint64 *addresses = strata_batch_get_field (batch, STRATA_FIELD_ADDRESS);

  for (guint i = 0; i < batch->n_events; i++)
    keys[i] =
        addresses[i] != 0 ? self->keys[strata_interner_find (&self->map->ids, batch->chunk->process, addresses[i])] : 0;
}

void
strata_table_hide_metrics_without_addresses (StrataTable *table)
{
  gboolean has_rest = table->n_rows > 0 && table->keys[0] == 0;

  for (guint i = 0; i < table->columns->len; i++)
    {
      StrataColumn *column = g_ptr_array_index (table->columns, i);
      double rest = has_rest ? strata_table_get_real (table, column, 0) : 0;

      /* The clock's states are hidden too. They mostly repeat the waits, and most of their time has no address. */
      if (rest == strata_table_get_real (table, column, STRATA_TOTAL_ROW) || column->metric->kind == STRATA_KIND_CLOCK)
        column->flags |= STRATA_COLUMN_HIDDEN;
    }
  table->sort = strata_table_find_leading_column (table);
}

static char *
dup_address_filter (const StrataProfile *profile, guint32 process, gint64 first, gint64 last)
{
  GString *filter = g_string_new (NULL);

  if (first == last)
    g_string_printf (filter, "ADDRESS == 0x%" G_GINT64_MODIFIER "x", first);
  else
    g_string_printf (filter, "ADDRESS >= 0x%" G_GINT64_MODIFIER "x && ADDRESS <= 0x%" G_GINT64_MODIFIER "x", first,
                     last);
  if (profile->processes->len > 1)
    g_string_append_printf (filter, " && PROCESS_INDEX == %u", process);
  return g_string_free (filter, FALSE);
}

/* Heap events are left out: their address is that of a block, and not one that was accessed. */
static char *
join_terms (GPtrArray *terms)
{
  g_ptr_array_add (terms, NULL);

  g_autofree char *joined = g_strjoinv (") || (", (char **) terms->pdata);
  return g_strdup_printf (terms->len > 2 ? "KIND != 'heap' && ((%s))" : "KIND != 'heap' && %s", joined);
}

char *
strata_addresses_dup_filter (const StrataProfile *profile, const StrataAddressKeys *self, gint64 first_key,
                             gint64 last_key)
{
  const StrataDataMap *map = self->map;
  g_autoptr (GPtrArray) terms = g_ptr_array_new_with_free_func (g_free);

  for (guint32 i = 0; i < map->addresses->len && terms->len <= MAX_TERMS; i++)
    {
      const StrataDataAddress *first = strata_data_map_get_address (map, i), *last = first;

      if (self->keys[i] < first_key || self->keys[i] > last_key)
        continue;
      for (; i + 1 < map->addresses->len && last[1].process == first->process && self->keys[i + 1] >= first_key
             && self->keys[i + 1] <= last_key;
           i++)
        last++;
      g_ptr_array_add (terms, dup_address_filter (profile, first->process, first->address, last->address));
    }
  return terms->len > 0 && terms->len <= MAX_TERMS ? join_terms (terms) : NULL;
}

static gboolean
is_same_block (const StrataBlockAtAddress *a, const StrataBlockAtAddress *b)
{
  return a->start == b->start && a->stack == b->stack && b->address_index == a->address_index + 1
         && b->offset > a->offset;
}

char *
strata_blocks_dup_filter (const StrataProfile *profile, const StrataDataMap *map, guint32 stack)
{
  g_autoptr (GPtrArray) terms = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *allocations = g_strdup_printf ("KIND == 'heap' && STACKID == %u", stack);

  for (guint i = 0; i < map->blocks->len && terms->len <= MAX_TERMS; i++)
    {
      const StrataBlockAtAddress *first = &g_array_index (map->blocks, StrataBlockAtAddress, i), *last = first;

      if (first->stack != stack)
        continue;
      for (; i + 1 < map->blocks->len && is_same_block (last, last + 1); i++)
        last++;

      const StrataDataAddress *entry = strata_data_map_get_address (map, first->address_index);
      g_autofree char *where = dup_address_filter (profile, entry->process, entry->address,
                                                   strata_data_map_get_address (map, last->address_index)->address);
      g_ptr_array_add (terms, g_strdup_printf ("%s && TSTAMP >= %" G_GINT64_FORMAT " && TSTAMP <= %" G_GINT64_FORMAT,
                                               where, MAX (first->start, 0), first->end));
    }
  if (terms->len == 0 || terms->len > MAX_TERMS)
    return terms->len == 0 ? g_steal_pointer (&allocations) : NULL;

  g_autofree char *uses = join_terms (terms);
  return g_strdup_printf ("(%s) || (%s)", allocations, uses);
}
