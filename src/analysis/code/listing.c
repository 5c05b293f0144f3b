#include "analysis/code/listing.h"

#include "analysis/code/code-table-private.h"
#include "analysis/code/row-filters.h"

#include <glib/gi18n-lib.h>
#include <math.h>

const StrataListing *
strata_listing_get (const StrataTable *table)
{
  return table->row_kind == &strata_listing_rows ? ((const StrataCodeData *) table->data)->texts : NULL;
}

static const StrataListingRow *
get_row (const StrataTable *table, gint64 key)
{
  return strata_listing_get_row (strata_listing_get (table), key);
}

static StrataPaths *
get_paths (const StrataTable *table)
{
  return ((const StrataCodeData *) table->data)->paths;
}

static char *
dup_name (const StrataTable *table, gint64 key)
{
  return g_strdup (get_row (table, key)->text);
}

/* Lines move between two versions of a file, so they are matched by their text. */
static char *
dup_identity (const StrataTable *table, gint64 key)
{
  return g_strdup_printf ("%u %s", get_row (table, key)->repeat, get_row (table, key)->text);
}

static char *
dup_filter (const StrataTable *table, gint64 key)
{
  const StrataListingRow *row = get_row (table, key);

  if (row->function == STRATA_NONE)
    return NULL;
  return row->kind == STRATA_LISTING_INSTRUCTION
             ? strata_code_dup_instruction_filter (get_paths (table), row->function, row->offset)
             : strata_code_dup_line_filter (row->file, row->line);
}

static char *
dup_location (const StrataTable *table, gint64 key)
{
  const StrataListingRow *row = get_row (table, key);
  g_autofree char *name = row->function != STRATA_NONE ? strata_paths_dup_unique_name (get_paths (table), row->function)
                                                       : g_strdup (*strata_code_table_get_subject (table));

  return row->line > 0 && name != NULL ? g_strdup_printf ("%s:%u", name, row->line) : g_steal_pointer (&name);
}

const StrataRowKind strata_listing_rows = {
  STRATA_SUBJECT_OTHER, dup_name, dup_filter, dup_identity, NULL, dup_location
};

void
strata_listing_mark_hot_rows (const StrataTable *table, const StrataColumn *column, guint8 *hot)
{
  guint threshold = strata_settings_get (strata_query_get_settings (table->query), STRATA_SETTING_HOT_THRESHOLD);
  double most = 0;

  for (guint row = 0; row < table->n_rows; row++)
    most = fmax (most, strata_table_get_real (table, column, row));
  for (guint row = 0; row < table->n_rows; row++)
    {
      double value = strata_table_get_real (table, column, row);

      hot[row] |= value > 0 && 100 * value >= threshold * most;
    }
}

static char *
dup_hot (const StrataTable *table, const StrataColumn *column, guint row)
{
  return strata_listing_get (table)->hot[row] ? g_strdup ("##") : NULL;
}

static char *
dup_bytes (const StrataTable *table, const StrataColumn *column, guint row)
{
  return g_strdup (get_row (table, row)->bytes);
}

void
strata_listing_add_attributes (StrataTable *table)
{
  const StrataColumnFlags flags = STRATA_COLUMN_ATTRIBUTE;
  StrataColumn *addresses = NULL;
  gboolean has_bytes = FALSE;

  strata_table_add_column (table, "hot", _ ("Hot"), STRATA_UNIT_TEXT, flags)->dup_text = dup_hot;

  StrataColumn *lines = strata_table_add_column (table, "line", _ ("Line"), STRATA_UNIT_NUMBER, flags);
  for (guint i = 0; i < table->n_rows; i++)
    {
      const StrataListingRow *row = get_row (table, i);

      lines->values[i] = row->line > 0 && row->kind != STRATA_LISTING_REMARK ? row->line : STRATA_NOT_RECORDED;
      has_bytes |= row->bytes != NULL;
      if (row->kind == STRATA_LISTING_INSTRUCTION && addresses == NULL)
        addresses = strata_table_add_column (table, "address", _ ("Address"), STRATA_UNIT_ADDRESS, flags);
    }
  for (guint i = 0; addresses != NULL && i < table->n_rows; i++)
    addresses->values[i] = get_row (table, i)->kind == STRATA_LISTING_INSTRUCTION ? (gint64) get_row (table, i)->address
                                                                                  : STRATA_NOT_RECORDED;
  if (has_bytes)
    strata_table_add_column (table, "bytes", _ ("Bytes"), STRATA_UNIT_TEXT, flags)->dup_text = dup_bytes;
}
