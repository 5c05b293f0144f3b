#include "cli/gprofng-text/rows.h"

#include "analysis/code/code-table.h"
#include "analysis/compare/row-matching.h"
#include "base/text.h"
#include "cli/gprofng-text/code-lookup.h"

#include <glib/gi18n-lib.h>
#include <math.h>

struct _TextRows
{
  GPtrArray *tables;        /* StrataTable for each side */
  StrataMatching *matching; /* NULL for one table */
  guint n_rows;
  const guint32 *parents;
  TextNameFunc name_func;
  gconstpointer name_data;
  guint32 *order;       /* the rows, grouped by parent and sorted within each group */
  guint32 *first_child; /* where each row's children start in order, then the top level, then the end */
  GHashTable *columns;  /* a cache of FoundColumn, by a number made of metric, flavor and side */
};

typedef struct
{
  const StrataColumn *column; /* NULL if the table lacks the metric */
  double total;
} FoundColumn;

/* A run that lacks the selected function gets an empty table, as long as another run has it. */
static gboolean
compute_tables (TextSession *session, const GPtrArray *queries, const StrataView *view, const char *const *selection,
                GPtrArray *tables)
{
  g_autoptr (GError) not_found = NULL;
  const StrataTable *found = NULL;

  for (guint i = 0; i < queries->len && session->error == NULL; i++)
    {
      StrataTable *table = text_session_compute (session, queries->pdata[i], view, selection);

      g_ptr_array_add (tables, table);
      found = table != NULL ? table : found;
      if (selection != NULL && g_error_matches (session->error, STRATA_ERROR, STRATA_ERROR_USAGE))
        {
          g_clear_error (&not_found);
          not_found = g_steal_pointer (&session->error);
        }
    }
  if (found == NULL && session->error == NULL)
    session->error = g_steal_pointer (&not_found);
  for (guint i = 0; i < tables->len && found != NULL; i++)
    if (tables->pdata[i] == NULL)
      tables->pdata[i] = strata_table_new (queries->pdata[i], found->row_kind, 0);
  return found != NULL && session->error == NULL;
}

static void
unref_table (gpointer table)
{
  if (table != NULL)
    strata_table_unref (table);
}

TextRows *
text_rows_new (TextSession *session, GPtrArray *queries, const StrataView *view, const char *const *selection)
{
  g_autoptr (TextRows) self = g_new0 (TextRows, 1);

  self->tables = g_ptr_array_new_with_free_func (unref_table);
  self->columns = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  if (queries == NULL || !compute_tables (session, queries, view, selection, self->tables))
    return NULL;

  const StrataTable *table = self->tables->pdata[0];
  self->matching = queries->len > 1 ? strata_matching_compute (self->tables, NULL, NULL) : NULL;
  self->n_rows = self->matching != NULL ? self->matching->n_rows : table->n_rows;
  self->parents = table->parents;
  if (self->matching != NULL && self->matching->parents != NULL)
    self->parents = (const guint32 *) self->matching->parents->data;
  return g_steal_pointer (&self);
}

TextRows *
text_rows_new_uncompared (TextSession *session, const StrataView *view, const char *const *selection)
{
  g_autoptr (StrataQuery) query = text_session_new_query (session);
  g_autoptr (GPtrArray) queries = g_ptr_array_new ();

  if (text_session_count_sides (session) > 1)
    text_warn (session,
               _ ("Some of these reports cannot compare runs, so they show the sum. “strata report --baseline” can."));
  g_ptr_array_add (queries, query);
  return text_rows_new (session, queries, view, selection);
}

void
text_rows_free (TextRows *self)
{
  g_clear_pointer (&self->matching, strata_matching_free);
  g_ptr_array_unref (self->tables);
  g_hash_table_unref (self->columns);
  g_free (self->order);
  g_free (self->first_child);
  g_free (self);
}

void
text_rows_set_names (TextRows *self, TextNameFunc func, gconstpointer data)
{
  self->name_func = func;
  self->name_data = data;
}

guint
text_rows_get_n_rows (const TextRows *self)
{
  return self->n_rows;
}

static guint32
get_table_row (const TextRows *self, guint side, guint row)
{
  return self->matching != NULL && row != STRATA_TOTAL_ROW ? strata_matching_get_row (self->matching, side, row) : row;
}

const StrataTable *
text_rows_get_table (const TextRows *self, guint row, guint *table_row)
{
  guint side = 0;

  while (row != STRATA_TOTAL_ROW && get_table_row (self, side, row) == STRATA_NONE)
    side++;
  *table_row = get_table_row (self, side, row);
  return self->tables->pdata[side];
}

char *
text_rows_dup_name (const TextRows *self, guint row)
{
  if (row == STRATA_TOTAL_ROW)
    return g_strdup ("<Total>");

  const StrataTable *table = text_rows_get_table (self, row, &row);
  g_autofree char *name =
      self->name_func != NULL ? self->name_func (table, row, self->name_data) : strata_table_dup_name (table, row);
  return strata_text_one_line (name);
}

/* A table whose rows have only one value, such as a list of callers or of files, gives it for every flavor. */
static const StrataColumn *
find_column (const StrataTable *table, const TextItem *item)
{
  StrataColumnKey key = { item->id, item->flavor != STRATA_FLAVOR_NONE ? item->flavor : STRATA_FLAVOR_INCLUSIVE };
  const StrataColumn *column = strata_table_find_keyed_column (table, &key);

  return column != NULL ? column : strata_table_find_column (table, item->id);
}

static double
read_value (const TextRows *self, const StrataColumn *column, guint side, guint row)
{
  guint32 table_row = get_table_row (self, side, row);

  if (row != STRATA_TOTAL_ROW && table_row == STRATA_NONE)
    return 0;
  return strata_table_get_real (self->tables->pdata[side], column, table_row);
}

static const FoundColumn *
get_column (TextRows *self, const TextItem *item, guint side)
{
  gsize key = (GPOINTER_TO_SIZE (item->metric) + (item->flavor == STRATA_FLAVOR_EXCLUSIVE)) * self->tables->len + side;
  FoundColumn *found = g_hash_table_lookup (self->columns, GSIZE_TO_POINTER (key));

  if (found != NULL)
    return found;
  found = g_new0 (FoundColumn, 1);
  g_hash_table_insert (self->columns, GSIZE_TO_POINTER (key), found);
  found->column = find_column (self->tables->pdata[side], item);
  if (found->column == NULL)
    return found;

  /* Callers and callees are parts of their function, not of the whole run. */
  gboolean adds_rows = item->is_attributed && self->parents == NULL;
  found->total = adds_rows ? 0 : read_value (self, found->column, side, STRATA_TOTAL_ROW);
  for (guint row = 0; adds_rows && row < self->n_rows; row++)
    found->total += read_value (self, found->column, side, row);
  return found;
}

double
text_rows_get_value (TextRows *self, const TextItem *item, guint side, guint row)
{
  if (item->metric == NULL)
    {
      const StrataTable *table = text_rows_get_table (self, row, &row);
      TextCodeInfo info = text_row_get_code_info (table, row);

      return item->field == TEXT_FIELD_SIZE ? (double) info.size : ldexp (info.index, 40) + (double) info.address;
    }

  const FoundColumn *found = get_column (self, item, side);
  if (found->column == NULL)
    return ((const StrataTable *) self->tables->pdata[side])->columns->len > 0 ? NAN : 0;
  return row == STRATA_TOTAL_ROW ? found->total
         : row == TEXT_ZERO_ROW  ? 0
                                 : read_value (self, found->column, side, row);
}

gint64
text_rows_get_sum (const TextRows *self, const char *metric, guint row)
{
  const StrataTable *table = self->tables->pdata[0];
  const StrataColumn *column = strata_table_find_column (table, metric);

  g_assert_cmpuint (self->tables->len, ==, 1);

  gint64 value = column != NULL ? strata_table_get_value (table, column, row) : 0;
  return value != STRATA_NOT_RECORDED ? value : 0;
}

/* strata_order_compute() cannot give gprofng's order. gprofng sorts the matched rows by the first side, counts a
 * missing value as 0, breaks ties between functions by the names that it prints, and reverses those ties too. */
typedef struct
{
  const TextRows *rows;
  double *values;
  GPtrArray *names; /* filled in when a tie needs one; NULL if ties keep the table's order */
  int direction;
} Sorting;

/* The row's parent, or n_rows for the top level. */
static guint32
get_sibling_group (const TextRows *self, guint32 row)
{
  return self->parents != NULL ? MIN (self->parents[row], self->n_rows) : self->n_rows;
}

static const char *
get_sort_name (Sorting *sorting, guint32 row)
{
  if (sorting->names->pdata[row] == NULL)
    sorting->names->pdata[row] = text_rows_dup_name (sorting->rows, row);
  return sorting->names->pdata[row];
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer data)
{
  Sorting *sorting = data;
  guint32 a = *(const guint32 *) first, b = *(const guint32 *) second;

  if (get_sibling_group (sorting->rows, a) != get_sibling_group (sorting->rows, b))
    return get_sibling_group (sorting->rows, a) < get_sibling_group (sorting->rows, b) ? -1 : 1;
  if (sorting->values[a] != sorting->values[b])
    return sorting->values[a] > sorting->values[b] ? -sorting->direction : sorting->direction;
  if (sorting->names == NULL)
    return 0;

  int order = strcmp (get_sort_name (sorting, a), get_sort_name (sorting, b));
  return sorting->direction * order;
}

void
text_rows_sort (TextRows *self, const TextItem *by, gboolean reversed)
{
  g_autofree double *values = g_new0 (double, self->n_rows + 1);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  gboolean by_name = by->field == TEXT_FIELD_NAME || strata_code_table_get_subject (self->tables->pdata[0]) != NULL;

  g_ptr_array_set_size (names, (gint) self->n_rows);
  self->order = g_renew (guint32, self->order, self->n_rows + 1);
  g_free (self->first_child);
  self->first_child = g_new0 (guint32, self->n_rows + 2);
  for (guint row = 0; row < self->n_rows; row++)
    {
      double value = by->field != TEXT_FIELD_NAME ? text_rows_get_value (self, by, 0, row) : 0;

      values[row] = isnan (value) ? 0 : by->field == TEXT_FIELD_ADDRESS ? -value : value;
      self->order[row] = row;
      self->first_child[get_sibling_group (self, row) + 1]++;
    }
  for (guint group = 0; group <= self->n_rows; group++)
    self->first_child[group + 1] += self->first_child[group];
  g_qsort_with_data (self->order, (gint) self->n_rows, sizeof (guint32), compare_rows,
                     &(Sorting){ self, values, by_name ? names : NULL, reversed ? -1 : 1 });
}

const guint32 *
text_rows_get_children (const TextRows *self, guint parent, guint *n_children)
{
  guint group = MIN (parent, self->n_rows);

  g_assert (self->order != NULL);
  *n_children = self->first_child[group + 1] - self->first_child[group];
  return self->order + self->first_child[group];
}

GArray *
text_rows_list_shown (const TextRows *self, const TextSession *session)
{
  GArray *shown = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint n_rows;
  const guint32 *sorted = text_rows_get_children (self, STRATA_TOTAL_ROW, &n_rows);

  g_array_append_vals (shown, sorted, n_rows);
  g_array_insert_vals (shown, session->metrics.reversed ? n_rows : 0, &(guint32){ STRATA_TOTAL_ROW }, 1);
  return session->limit > 0 ? g_array_set_size (shown, MIN (shown->len, session->limit)) : shown;
}
