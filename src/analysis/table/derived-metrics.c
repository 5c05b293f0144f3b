#include "analysis/table/derived-metrics.h"

#include "analysis/table/formula.h"

#include <glib/gi18n-lib.h>

static const char *const builtin_definitions[] = { "IPC=insts/cycles", "CPI=cycles/insts", NULL };

static char *
dup_defined_name (const char *definition)
{
  return g_strstrip (g_strndup (definition, strcspn (definition, "=")));
}

static StrataFormula *
parse_definition (const char *definition, GError **error)
{
  g_autofree char *name = dup_defined_name (definition);
  const char *equals = strchr (definition, '=');

  if (equals == NULL || *name == '\0' || !g_utf8_validate (definition, -1, NULL))
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                           _ ("A derived metric is written NAME=FORMULA, such as rate=ioreadbytes/ioreadtime."));
      return NULL;
    }

  StrataFormula *formula = strata_formula_parse (equals + 1, error);
  if (formula == NULL)
    g_prefix_error (error, "%s: ", name);
  return formula;
}

static gboolean
is_known_metric (const StrataProfile *profile, const char *const *earlier, guint n_earlier, const char *name)
{
  name = strata_column_key_parse_metric (name).name;
  for (guint i = 0; i < profile->metrics->len; i++)
    if (g_ascii_strcasecmp (strata_profile_get_metric (profile, i)->id, name) == 0)
      return TRUE;
  for (guint i = 0; i < n_earlier; i++)
    {
      g_autofree char *defined = dup_defined_name (earlier[i]);

      if (g_ascii_strcasecmp (defined, name) == 0)
        return TRUE;
    }
  return FALSE;
}

static gboolean
check_definition (const StrataProfile *profile, const char *const *earlier, guint n_earlier, const char *definition,
                  GError **error)
{
  g_autoptr (StrataFormula) formula = parse_definition (definition, error);
  g_autofree char *name = dup_defined_name (definition);

  if (formula == NULL)
    return FALSE;
  if (is_known_metric (profile, earlier, n_earlier, name) || g_str_equal (name, "name")
      || g_str_equal (name, "children"))
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("The name “%s” is taken. Choose another."), name);
      return FALSE;
    }

  const GArray *inputs = strata_formula_get_inputs (formula);
  for (guint i = 0; i < inputs->len; i++)
    if (!is_known_metric (profile, earlier, n_earlier, g_array_index (inputs, StrataFormulaInput, i).name))
      {
        g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("%s: There is no metric “%s”."), name,
                     g_array_index (inputs, StrataFormulaInput, i).name);
        return FALSE;
      }
  return TRUE;
}

gboolean
strata_derived_check (const StrataProfile *profile, const char *const *earlier, const char *definition, GError **error)
{
  return check_definition (profile, earlier, earlier != NULL ? g_strv_length ((GStrv) earlier) : 0, definition, error);
}

/* Finds the column that a formula names with @text, in @flavor unless that is STRATA_FLAVOR_NONE. */
static const StrataColumn *
find_input (const StrataTable *table, const char *text, StrataFlavor flavor)
{
  g_autofree char *id = strata_column_key_dup_id (&(StrataColumnKey){ text, flavor });

  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);

      if (g_ascii_strcasecmp (column->id, id) == 0)
        return column;
    }
  return NULL;
}

/* Adds the column @key, unless the table already has it or lacks one of the formula's inputs. A column with a flavor
 * needs at least one input in that flavor. */
static void
add_flavor (StrataTable *table, const StrataColumnKey *key, const StrataFormula *formula, StrataColumnFlags flags)
{
  const GArray *inputs = strata_formula_get_inputs (formula);
  g_autofree const StrataColumn **sources = g_new (const StrataColumn *, inputs->len + 1);
  g_autofree double *values = g_new (double, inputs->len + 1);
  gboolean flavored = FALSE;

  for (guint i = 0; i < inputs->len; i++)
    {
      const char *input = g_array_index (inputs, StrataFormulaInput, i).name;

      sources[i] = find_input (table, input, key->flavor);
      flavored |= sources[i] != NULL;
      if (sources[i] == NULL && (sources[i] = find_input (table, input, STRATA_FLAVOR_NONE)) == NULL)
        return;
    }

  g_autofree char *id = strata_column_key_dup_id (key);
  if ((key->flavor != STRATA_FLAVOR_NONE && !flavored) || strata_table_find_column_by_id (table, id) != NULL)
    return;

  g_autofree char *title = strata_flavor_dup_title (key->flavor, key->name);
  StrataColumn *column =
      strata_table_add_keyed_column (table, key, title, STRATA_UNIT_OTHER, STRATA_COLUMN_NO_SHARE | flags);
  for (guint row = 0; row <= table->n_rows; row++)
    {
      for (guint i = 0; i < inputs->len; i++)
        values[i] = strata_table_get_real (
            table, sources[i], g_array_index (inputs, StrataFormulaInput, i).total ? STRATA_TOTAL_ROW : row);
      column->reals[row] = strata_formula_evaluate (formula, values);
    }
}

static void
add_definitions (StrataTable *table, const char *const *definitions, StrataColumnFlags flags)
{
  for (; *definitions != NULL; definitions++)
    {
      g_autoptr (StrataFormula) formula = parse_definition (*definitions, NULL);
      g_autofree char *name = dup_defined_name (*definitions);

      for (StrataFlavor flavor = STRATA_FLAVOR_NONE; flavor <= STRATA_FLAVOR_INCLUSIVE; flavor++)
        add_flavor (table, &(StrataColumnKey){ name, flavor }, formula, flags);
    }
}

gboolean
strata_table_add_derived (StrataTable *table, GError **error)
{
  const char *const *definitions =
      strata_settings_get_values (strata_query_get_settings (table->query), STRATA_SETTING_DERIVE);

  for (guint i = 0; definitions[i] != NULL; i++)
    if (!check_definition (strata_query_get_profile (table->query), definitions, i, definitions[i], error))
      return FALSE;
  add_definitions (table, definitions, STRATA_COLUMN_FORMULA);
  add_definitions (table, builtin_definitions, 0);
  return TRUE;
}
