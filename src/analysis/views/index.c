/* Sums every metric by the value of the user's own expression. */
#include "analysis/filter/filter.h"
#include "analysis/grouping/grouping.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

#define DEFAULT_EXPRESSION "THRID"

static const char *
get_expression (const StrataQuery *query)
{
  const char *expression = *strata_settings_get_values (strata_query_get_settings (query), STRATA_SETTING_INDEX);

  return expression != NULL && *expression != '\0' ? expression : DEFAULT_EXPRESSION;
}

static void
evaluate (StrataBatch *batch, gint64 *keys, gpointer expression)
{
  StrataPieces pieces = strata_batch_get_pieces (batch);

  strata_filter_evaluate (expression, batch->events, batch->chunk, &pieces, keys);
}

static char *
dup_name (const StrataTable *table, gint64 value)
{
  /* Numbers this large are addresses, as a rule. */
  const gint64 min_address = (gint64) 1 << 44;

  if (value == STRATA_NOT_RECORDED)
    return g_strdup (_ ("<Undefined>"));
  if (value >= min_address)
    return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", value);
  return g_strdup_printf ("%" G_GINT64_FORMAT, value);
}

/* A filter keeps the events for which it is undefined. So if some events lack a value, no filter keeps only one row's
 * events. */
static char *
dup_filter (const StrataTable *table, gint64 value)
{
  if (table->keys[0] == STRATA_NOT_RECORDED)
    return NULL;
  return g_strdup_printf ("(%s) == %" G_GINT64_FORMAT, get_expression (table->query), value);
}

static StrataTable *
compute_index (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind index_rows = { STRATA_SUBJECT_OTHER, dup_name, dup_filter };
  const char *text = get_expression (request->query);
  g_autoptr (StrataFilter) expression =
      strata_filter_new (strata_query_get_profile (request->query), text, strata_query_get_settings (request->query),
                         request->cancellable, error);
  StrataGrouping grouping = { STRATA_ALL_KINDS, STRATA_FIELD_THREAD, evaluate, expression,
                              .periods = expression != NULL ? strata_filter_get_periods (expression) : 0 };
  StrataTable *table = expression != NULL ? strata_group_events (request, &grouping, &index_rows, 0, error) : NULL;

  if (table != NULL)
    strata_warnings_add (table->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "index-expression",
                         _ ("Each row is one value of the expression “%s”."), text);
  return table;
}

const StrataView strata_index_view = { "index",
                                       N_ ("Custom Index"),
                                       STRATA_SECTION_THREADS,
                                       STRATA_TIMED_KINDS,
                                       compute_index,
                                       .settings = STRATA_SETTING_LIST (STRATA_SETTING_INDEX) };
