#include "analysis/code/code-table-builder.h"

#include "analysis/query/measured.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static void
grow (StrataCodeTableBuilder *self)
{
  self->capacity = MAX (2 * self->capacity, 256);
  self->parents = g_renew (guint32, self->parents, self->capacity);
  self->covered = g_renew (guint32, self->covered, self->capacity);
  for (guint slot = 0; slot < self->tree->n_sums; slot++)
    {
      self->exclusive[slot] = g_renew (gint64, self->exclusive[slot], self->capacity);
      self->inclusive[slot] = g_renew (gint64, self->inclusive[slot], self->capacity);
    }
}

StrataCodeTableBuilder *
strata_code_table_builder_new (const StrataViewRequest *request, GError **error)
{
  StrataTreeSums *tree = strata_tree_sums_compute (request->query, request->view->kinds, request->view->on_cpu_only,
                                                   request->cancellable, error);

  if (tree == NULL)
    return NULL;

  StrataCodeTableBuilder *self = g_new0 (StrataCodeTableBuilder, 1);
  *self = (StrataCodeTableBuilder){ tree, tree->paths, strata_code_data_new (tree->paths), strata_warnings_new () };
  self->exclusive = g_new0 (gint64 *, tree->n_sums + 1);
  self->inclusive = g_new0 (gint64 *, tree->n_sums + 1);
  self->line_ids = g_new0 (guint32, self->paths->subframes->len);
  self->file_ids = g_hash_table_new (g_str_hash, g_str_equal);
  grow (self);
  for (guint i = 0; i < self->paths->unused_patterns->len; i++)
    strata_warnings_add (self->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "pattern-unused",
                         _ ("“%s” matches nothing in the recorded stacks, so it hides and folds nothing. A pattern "
                            "must match a whole name, as in “libc.so*”."),
                         (const char *) g_ptr_array_index (self->paths->unused_patterns, i));
  return self;
}

void
strata_code_table_builder_free (StrataCodeTableBuilder *self)
{
  for (guint slot = 0; slot < self->tree->n_sums; slot++)
    {
      g_free (self->exclusive[slot]);
      g_free (self->inclusive[slot]);
    }
  g_free (self->exclusive);
  g_free (self->inclusive);
  g_free (self->covered);
  g_free (self->parents);
  g_free (self->line_ids);
  g_hash_table_unref (self->file_ids);
  strata_interner_clear (&self->lines);
  strata_interner_clear (&self->calls);
  strata_interner_clear (&self->row_ids);
  g_clear_pointer (&self->data, strata_code_data_free);
  strata_warnings_free (self->warnings);
  strata_tree_sums_free (self->tree);
  g_free (self);
}

guint32
strata_code_table_builder_get_row (StrataCodeTableBuilder *self, guint32 parent, StrataCodeType type, guint64 key,
                                   guint32 position)
{
  guint32 row = strata_interner_add_child (&self->row_ids, parent, type, key);

  if (row < self->data->rows->len)
    return row;

  g_assert (parent == STRATA_NONE || parent < row);
  g_assert_cmpuint (position, <, self->tree->n_positions);

  /* One more row is kept free for the total. */
  if (row + 1 >= self->capacity)
    grow (self);
  g_array_append_vals (self->data->rows, &(StrataCodeRow){ type, self->tree->positions[position].node, STRATA_NONE },
                       1);
  self->parents[row] = parent;
  self->covered[row] = 0;
  for (guint slot = 0; slot < self->tree->n_sums; slot++)
    self->exclusive[slot][row] = self->inclusive[slot][row] = 0;
  return row;
}

guint32
strata_code_table_builder_get_function_row (StrataCodeTableBuilder *self, guint32 parent, guint32 position)
{
  return strata_code_table_builder_get_row (self, parent, STRATA_CODE_FUNCTION,
                                            self->tree->positions[position].function, position);
}

static guint64
get_scope_key (StrataCodeTableBuilder *self, guint32 position)
{
  guint32 node = self->tree->positions[position].node;
  StrataScope scope = strata_paths_get_scope (self->paths, node);
  const StrataFrame *frame =
      strata_profile_get_frame (self->paths->profile, strata_paths_get_frame (self->paths, node));
  guint64 name = scope == STRATA_SCOPE_REGION ? strata_code_table_builder_get_file_id (self, frame->function) : 0;

  return (name << 3 | scope) << 32 | strata_code_table_builder_get_line_id (self, position);
}

guint32
strata_code_table_builder_get_call_row (StrataCodeTableBuilder *self, guint32 parent, guint32 position, guint32 callee)
{
  const StrataTreePosition *positions = self->tree->positions;
  gboolean is_call = strata_tree_sums_is_call (self->tree, position);
  guint32 call_site = positions[callee].parent;

  if (strata_paths_get_scope (self->paths, positions[call_site].node) != STRATA_SCOPE_STATEMENT)
    return is_call ? strata_code_table_builder_get_function_row (self, parent, position)
                   : strata_code_table_builder_get_scope_row (self, parent, position);

  guint64 what = is_call ? positions[position].function : get_scope_key (self, position);
  guint64 key = (guint64) 1 << 63
                | strata_interner_add (&self->calls, what, strata_code_table_builder_get_line_id (self, call_site));
  guint32 row = strata_code_table_builder_get_row (self, parent, is_call ? STRATA_CODE_FUNCTION : STRATA_CODE_SCOPE,
                                                   key, position);
  if (strata_paths_locate_subframe (self->paths, strata_paths_node (self->paths, positions[call_site].node)->subframe)
          ->line
      > 0)
    g_array_index (self->data->rows, StrataCodeRow, row).call_site = positions[call_site].node;
  return row;
}

guint32
strata_code_table_builder_get_scope_row (StrataCodeTableBuilder *self, guint32 parent, guint32 position)
{
  return strata_code_table_builder_get_row (self, parent, STRATA_CODE_SCOPE, get_scope_key (self, position), position);
}

guint32
strata_code_table_builder_get_file_id (StrataCodeTableBuilder *self, const char *file)
{
  return strata_number_name (self->file_ids, file);
}

guint32
strata_code_table_builder_get_line_id (StrataCodeTableBuilder *self, guint32 position)
{
  guint32 index = strata_paths_node (self->paths, self->tree->positions[position].node)->subframe;

  if (self->line_ids[index] == 0)
    {
      const StrataSubframe *subframe = strata_paths_locate_subframe (self->paths, index);
      guint32 file = subframe->line > 0 ? strata_code_table_builder_get_file_id (self, subframe->file) : 0;

      self->line_ids[index] = strata_interner_add (&self->lines, file, file != 0 ? subframe->line : 0) + 1;
    }
  return self->line_ids[index];
}

void
strata_code_table_builder_add_exclusive (StrataCodeTableBuilder *self, guint32 row, guint32 position)
{
  for (guint slot = 0; slot < self->tree->n_sums; slot++)
    self->exclusive[slot][row] = (gint64) ((guint64) self->exclusive[slot][row]
                                           + strata_tree_sums_get (self->tree, slot, position, position + 1));
}

void
strata_code_table_builder_add_inclusive (StrataCodeTableBuilder *self, guint32 row, guint32 start, guint32 end)
{
  if (end <= self->covered[row])
    return;
  for (guint slot = 0; slot < self->tree->n_sums; slot++)
    self->inclusive[slot][row] =
        (gint64) ((guint64) self->inclusive[slot][row]
                  + strata_tree_sums_get (self->tree, slot, MAX (start, self->covered[row]), end));
  self->covered[row] = end;
}

gboolean
strata_code_table_builder_credit_positions (StrataCodeTableBuilder *self, StrataRowOfPosition get_row, gpointer data,
                                            GCancellable *cancellable, GError **error)
{
  const StrataTreeSums *tree = self->tree;

  for (guint32 position = 1; position < tree->n_positions; position++)
    {
      const StrataTreePosition *entry = &tree->positions[position];
      gboolean is_called =
          entry->call == position && entry->parent != 0 && strata_tree_sums_is_listed (tree, entry->parent);
      guint32 row = is_called ? get_row (self, entry->parent, data) : STRATA_NONE;

      if (row != STRATA_NONE)
        strata_code_table_builder_add_inclusive (self, row, position, entry->end);
      row = strata_tree_sums_has_cost (tree, position) ? get_row (self, position, data) : STRATA_NONE;
      if (row != STRATA_NONE)
        {
          strata_code_table_builder_add_exclusive (self, row, position);
          strata_code_table_builder_add_inclusive (self, row, position, position + 1);
        }
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
    }
  return TRUE;
}

double
strata_code_table_builder_get_weight (const StrataCodeTableBuilder *self, guint32 row)
{
  double weight = 0;

  for (guint slot = 0; slot < self->tree->n_slots; slot++)
    {
      double total = fabs ((double) strata_tree_sums_get (self->tree, slot, 0, self->tree->n_positions));
      double both = fabs ((double) self->exclusive[slot][row]) + fabs ((double) self->inclusive[slot][row]);

      weight = MAX (weight, both / MAX (total, 1));
    }
  return weight;
}

void
strata_code_table_builder_keep_rows (StrataCodeTableBuilder *self, const guint32 *rows)
{
  guint32 *by_node = self->data->rows_of_nodes = g_new (guint32, self->paths->nodes->len);

  memset (by_node, 0xff, self->paths->nodes->len * sizeof *by_node);
  for (guint32 position = 1; position < self->tree->n_positions; position++)
    by_node[self->tree->positions[position].node] = rows[position];
  by_node[STRATA_ROOT_NODE] = by_node[self->paths->stackless_node];
}

static gboolean
has_sum (const StrataCodeTableBuilder *self, guint slot, guint32 row)
{
  return self->exclusive[slot][row] != 0 || self->inclusive[slot][row] != 0;
}

/* For each group of metrics and each row: whether the row has cost only from processes that did not measure the group.
 * A row without any cost, such as an idle line of source, is unmeasured only if the whole table is. */
static GPtrArray *
find_unmeasured_rows (const StrataCodeTableBuilder *self)
{
  GPtrArray *by_group = g_ptr_array_new_with_free_func (g_free);
  guint n_rows = self->data->rows->len;

  for (guint slot = self->tree->n_slots; slot < self->tree->n_sums; slot++)
    {
      guint8 *unmeasured = g_new0 (guint8, n_rows + 1);
      gboolean any_measured = FALSE;

      for (guint32 row = 0; row < n_rows; row++)
        any_measured |= has_sum (self, slot, row);
      for (guint32 row = 0; row < n_rows; row++)
        unmeasured[row] =
            !has_sum (self, slot, row) && (!any_measured || strata_code_table_builder_get_weight (self, row) > 0);
      g_ptr_array_add (by_group, unmeasured);
    }
  return by_group;
}

static gint64
sum_top_rows (const StrataTable *table, const gint64 *values)
{
  guint64 sum = 0;

  for (guint row = 0; row < table->n_rows; row++)
    sum += table->parents == NULL || table->parents[row] == STRATA_NONE ? values[row] : 0;
  return (gint64) sum;
}

/* A slot past the last stands for a metric that is 0 throughout. */
static StrataColumn *
add_column (StrataCodeTableBuilder *self, StrataTable *table, guint metric, guint slot, StrataFlavor flavor,
            const GPtrArray *unmeasured)
{
  guint32 group = strata_query_get_measured (table->query)->group_of[metric];
  gint64 *values;

  if (slot < self->tree->n_slots)
    {
      values = g_steal_pointer (&(flavor == STRATA_FLAVOR_INCLUSIVE ? self->inclusive : self->exclusive)[slot]);
      /* gprofng's percentages are all of the whole run. */
      values[table->n_rows] =
          flavor == STRATA_FLAVOR_NONE && !strata_settings_follow_gprofng (strata_query_get_settings (table->query))
              ? sum_top_rows (table, values)
              : strata_tree_sums_get (self->tree, slot, 0, self->tree->n_positions);
    }
  else
    values = g_new0 (gint64, table->n_rows + 1);
  for (guint row = 0; group != STRATA_NONE && row < table->n_rows; row++)
    if (((const guint8 *) unmeasured->pdata[group])[row])
      values[row] = STRATA_NOT_RECORDED;
  return strata_table_take_metric (table, strata_profile_get_metric (self->paths->profile, metric), flavor, values);
}

static void
add_columns (StrataCodeTableBuilder *self, StrataTable *table, StrataCodeTableFlags flags, const GPtrArray *unmeasured)
{
  const StrataTreeSums *tree = self->tree;
  gboolean both = !(flags & STRATA_CODE_TABLE_EXCLUSIVE_ONLY);

  for (guint metric = 0, next = 0; metric < self->paths->profile->metrics->len; metric++)
    {
      if (!tree->measured[metric])
        continue;

      guint slot = next < tree->n_slots && tree->slot_metrics[next] == metric ? next++ : G_MAXUINT;
      StrataColumn *exclusive =
          add_column (self, table, metric, slot, both ? STRATA_FLAVOR_EXCLUSIVE : STRATA_FLAVOR_NONE, unmeasured);
      StrataColumn *inclusive =
          both ? add_column (self, table, metric, slot, STRATA_FLAVOR_INCLUSIVE, unmeasured) : NULL;

      if (slot == tree->leading_slot)
        table->sort = flags & STRATA_CODE_TABLE_SORT_INCLUSIVE ? inclusive : exclusive;
    }
}

StrataTable *
strata_code_table_builder_finish (StrataCodeTableBuilder *self, const StrataRowKind *row_kind,
                                  StrataCodeTableFlags flags)
{
  g_assert (self->data != NULL);
  g_assert (!((flags & STRATA_CODE_TABLE_SORT_INCLUSIVE) && (flags & STRATA_CODE_TABLE_EXCLUSIVE_ONLY)));

  StrataTable *table = strata_table_new (self->tree->query, row_kind, self->data->rows->len);
  g_autoptr (GPtrArray) unmeasured = find_unmeasured_rows (self);
  StrataWarnings *none = table->warnings;

  table->warnings = self->warnings;
  self->warnings = none;
  table->data = g_steal_pointer (&self->data);
  table->destroy_data = strata_code_data_free;
  if (flags & STRATA_CODE_TABLE_TREE)
    table->parents = g_steal_pointer (&self->parents);
  add_columns (self, table, flags, unmeasured);
  if (!(flags & STRATA_CODE_TABLE_NO_ATTRIBUTES))
    strata_code_table_add_attributes (table);
  return table;
}
