#include "cli/gprofng-text/ranking.h"

#include "analysis/code/code-table.h"
#include "analysis/compare/row-matching.h"
#include "base/text.h"
#include "cli/gprofng-text/places.h"

#include <glib/gi18n-lib.h>
#include <math.h>

struct _TextRanking
{
  GPtrArray *tables;
  StrataMatching *matching; /* NULL for one table */
  guint n_rows;
  const guint32 *parents;
  TextNameFunc name_func;
  gconstpointer name_data;
  guint32 *order;       /* by parent, then as sorted */
  guint32 *first_child; /* positions in order, for each row, then the top level, then the end */
  GHashTable *sources;  /* by a number made of metric, flavor and side */
};

typedef struct
{
  const StrataColumn *column; /* NULL if the table lacks the metric */
  double total;
} Source;

/* A run that lacks the selected function gets an empty table, as long as another run has it. */
static gboolean
compute_tables (TextSession *session, const GPtrArray *queries, const char *view, const char *const *selection,
                GPtrArray *tables)
{
  g_autoptr (GError) lack = NULL;
  const StrataTable *found = NULL;

  for (guint i = 0; i < queries->len && session->error == NULL; i++)
    {
      StrataTable *table = text_session_compute (session, queries->pdata[i], view, selection);

      g_ptr_array_add (tables, table);
      found = table != NULL ? table : found;
      if (selection != NULL && g_error_matches (session->error, STRATA_ERROR, STRATA_ERROR_USAGE))
        {
          g_clear_error (&lack);
          lack = g_steal_pointer (&session->error);
        }
    }
  if (found == NULL && session->error == NULL)
    session->error = g_steal_pointer (&lack);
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

TextRanking *
text_ranking_new (TextSession *session, GPtrArray *queries, const char *view, const char *const *selection)
{
  g_autoptr (TextRanking) self = g_new0 (TextRanking, 1);

  self->tables = g_ptr_array_new_with_free_func (unref_table);
  self->sources = g_hash_table_new_full (NULL, NULL, NULL, g_free);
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

TextRanking *
text_ranking_new_uncompared (TextSession *session, const char *view, const char *const *selection)
{
  g_autoptr (StrataQuery) query = text_session_new_query (session);
  g_autoptr (GPtrArray) queries = g_ptr_array_new ();

  if (text_session_count_sides (session) > 1)
    text_warn (session,
               _ ("Some of these reports cannot compare runs, so they show the sum. “strata report --baseline” can."));
  g_ptr_array_add (queries, query);
  return text_ranking_new (session, queries, view, selection);
}

void
text_ranking_free (TextRanking *self)
{
  g_clear_pointer (&self->matching, strata_matching_free);
  g_ptr_array_unref (self->tables);
  g_hash_table_unref (self->sources);
  g_free (self->order);
  g_free (self->first_child);
  g_free (self);
}

void
text_ranking_set_names (TextRanking *self, TextNameFunc func, gconstpointer data)
{
  self->name_func = func;
  self->name_data = data;
}

guint
text_ranking_get_n_rows (const TextRanking *self)
{
  return self->n_rows;
}

static guint32
get_table_row (const TextRanking *self, guint side, guint row)
{
  return self->matching != NULL && row != STRATA_TOTAL_ROW ? strata_matching_get_row (self->matching, side, row) : row;
}

const StrataTable *
text_ranking_get_table (const TextRanking *self, guint row, guint *table_row)
{
  guint side = 0;

  while (row != STRATA_TOTAL_ROW && get_table_row (self, side, row) == STRATA_NONE)
    side++;
  *table_row = get_table_row (self, side, row);
  return self->tables->pdata[side];
}

char *
text_ranking_dup_name (const TextRanking *self, guint row)
{
  if (row == STRATA_TOTAL_ROW)
    return g_strdup ("<Total>");

  const StrataTable *table = text_ranking_get_table (self, row, &row);
  g_autofree char *name =
      self->name_func != NULL ? self->name_func (table, row, self->name_data) : strata_table_dup_name (table, row);
  return strata_text_one_line (name);
}

/* An attributed value is a tree's inclusive one, or the only one that a list of callers has. */
static const StrataColumn *
find_column (const StrataTable *table, const TextItem *item)
{
  StrataColumnKey key = { item->id, item->flavor == 'e' ? STRATA_FLAVOR_EXCLUSIVE : STRATA_FLAVOR_INCLUSIVE };
  const StrataColumn *column = strata_table_find_keyed_column (table, &key);

  return column != NULL ? column : strata_table_find_column (table, item->id);
}

static double
read_value (const TextRanking *self, const StrataColumn *column, guint side, guint row)
{
  guint32 table_row = get_table_row (self, side, row);

  if (row != STRATA_TOTAL_ROW && table_row == STRATA_NONE)
    return 0;
  return strata_table_get_real (self->tables->pdata[side], column, table_row);
}

static const Source *
get_source (TextRanking *self, const TextItem *item, guint side)
{
  gsize key = (GPOINTER_TO_SIZE (item->metric) + (item->flavor == 'e')) * self->tables->len + side;
  Source *source = g_hash_table_lookup (self->sources, GSIZE_TO_POINTER (key));

  if (source != NULL)
    return source;
  source = g_new0 (Source, 1);
  g_hash_table_insert (self->sources, GSIZE_TO_POINTER (key), source);
  source->column = find_column (self->tables->pdata[side], item);
  if (source->column == NULL)
    return source;

  /* Callers and callees are parts of their function, not of the whole run. */
  gboolean adds_rows = item->flavor == 'a' && self->parents == NULL;
  source->total = adds_rows ? 0 : read_value (self, source->column, side, STRATA_TOTAL_ROW);
  for (guint row = 0; adds_rows && row < self->n_rows; row++)
    source->total += read_value (self, source->column, side, row);
  return source;
}

double
text_ranking_get_value (TextRanking *self, const TextItem *item, guint side, guint row)
{
  if (item->metric == NULL)
    {
      const StrataTable *table = text_ranking_get_table (self, row, &row);
      TextPlace place = text_place_of_row (table, row);

      return item->field == TEXT_FIELD_SIZE ? (double) place.size : ldexp (place.index, 40) + (double) place.address;
    }

  const Source *source = get_source (self, item, side);
  if (source->column == NULL)
    return ((const StrataTable *) self->tables->pdata[side])->columns->len > 0 ? NAN : 0;
  return row == STRATA_TOTAL_ROW ? source->total
         : row == TEXT_ZERO_ROW  ? 0
                                 : read_value (self, source->column, side, row);
}

gint64
text_ranking_get_sum (const TextRanking *self, const char *metric, guint row)
{
  const StrataTable *table = self->tables->pdata[0];
  const StrataColumn *column = strata_table_find_column (table, metric);
  gint64 value = column != NULL ? strata_table_get_value (table, column, row) : 0;

  return value != STRATA_NOT_RECORDED ? value : 0;
}

typedef struct
{
  const TextRanking *ranking;
  double *values;
  GPtrArray *names; /* made only for ties; NULL if those keep the table's order */
  int direction;
} Sorting;

static guint32
get_group (const TextRanking *self, guint32 row)
{
  return self->parents != NULL ? MIN (self->parents[row], self->n_rows) : self->n_rows;
}

static const char *
get_sort_name (Sorting *sorting, guint32 row)
{
  if (sorting->names->pdata[row] == NULL)
    sorting->names->pdata[row] = text_ranking_dup_name (sorting->ranking, row);
  return sorting->names->pdata[row];
}

static int
compare_rows (gconstpointer first, gconstpointer second, gpointer data)
{
  Sorting *sorting = data;
  guint32 a = *(const guint32 *) first, b = *(const guint32 *) second;

  if (get_group (sorting->ranking, a) != get_group (sorting->ranking, b))
    return get_group (sorting->ranking, a) < get_group (sorting->ranking, b) ? -1 : 1;
  if (sorting->values[a] != sorting->values[b])
    return sorting->values[a] > sorting->values[b] ? -sorting->direction : sorting->direction;
  if (sorting->names == NULL)
    return 0;

  int order = strcmp (get_sort_name (sorting, a), get_sort_name (sorting, b));
  return sorting->direction * order;
}

void
text_ranking_sort (TextRanking *self, const TextItem *by, gboolean reversed)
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
      double value = by->field != TEXT_FIELD_NAME ? text_ranking_get_value (self, by, 0, row) : 0;

      values[row] = isnan (value) ? 0 : by->field == TEXT_FIELD_ADDRESS ? -value : value;
      self->order[row] = row;
      self->first_child[get_group (self, row) + 1]++;
    }
  for (guint group = 0; group <= self->n_rows; group++)
    self->first_child[group + 1] += self->first_child[group];
  g_qsort_with_data (self->order, (gint) self->n_rows, sizeof (guint32), compare_rows,
                     &(Sorting){ self, values, by_name ? names : NULL, reversed ? -1 : 1 });
}

const guint32 *
text_ranking_get_children (const TextRanking *self, guint parent, guint *n_children)
{
  guint group = MIN (parent, self->n_rows);

  *n_children = self->first_child[group + 1] - self->first_child[group];
  return self->order + self->first_child[group];
}
