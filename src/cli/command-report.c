/* `strata report` prints one view as a table. */
#include "analysis/catalog.h"
#include "analysis/compare/compare.h"
#include "analysis/compare/heading.h"
#include "analysis/events/event-table.h"
#include "analysis/views/list.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/common/input.h"
#include "output/metric-spec.h"
#include "output/table-formats.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  char *format;
  char *metrics;
  char *sort;
  char *limit;
  char *search;
  GStrv selection;
  GStrv arguments;
} Options;

static void
options_clear (Options *self)
{
  g_free (self->format);
  g_free (self->metrics);
  g_free (self->sort);
  g_free (self->limit);
  g_free (self->search);
  g_strfreev (self->selection);
  g_strfreev (self->arguments);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static GOptionContext *
describe_options (Options *options)
{
  const GOptionEntry entries[] = {
    { "format", 0, 0, G_OPTION_ARG_FILENAME, &options->format, N_ ("How to print it"), "text|csv|json" },
    { "metrics", 0, 0, G_OPTION_ARG_FILENAME, &options->metrics, N_ ("The columns, joined by colons"), "SPEC" },
    { "sort", 0, 0, G_OPTION_ARG_FILENAME, &options->sort, N_ ("Largest first; a minus reverses"), "[-]METRIC" },
    { "limit", 0, 0, G_OPTION_ARG_FILENAME, &options->limit, N_ ("Print at most this many rows"), "N" },
    { "search", 0, 0, G_OPTION_ARG_FILENAME, &options->search, N_ ("Print the rows whose name contains this"), "TEXT" },
    { "select", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->selection, N_ ("The function or row to report on"),
      "NAME" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->arguments, NULL, "VIEW PATH..." },
    G_OPTION_ENTRY_NULL,
  };
  GOptionContext *context = g_option_context_new (NULL);
  g_autoptr (GString) views = g_string_new (_ ("Views:"));

  for (const StrataView *const *view = strata_views (); *view != NULL; view++)
    g_string_append_printf (views, "\n  %-14s %s", (*view)->id, _ ((*view)->title));
  g_option_context_set_summary (context, _ ("Prints one view of a recording as a table."));
  g_option_context_set_description (context, views->str);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  return context;
}

static gboolean
parse_limit (const char *text, guint *limit, GError **error)
{
  g_autofree char *trimmed = g_strstrip (g_strdup (text != NULL ? text : "0"));
  guint64 value = 0;

  if (!g_ascii_string_to_unsigned (trimmed, 10, 0, G_MAXUINT64, &value, NULL))
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("--limit takes a number of rows, not “%s”."), text);
      return FALSE;
    }
  *limit = MIN (value, G_MAXUINT);
  return TRUE;
}

static GArray *
select_rows (const StrataTable *table, GStrv names, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint));

  for (; *names != NULL; names++)
    {
      guint row = strata_table_find_row (table, *names);

      if (row == G_MAXUINT)
        {
          g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("The view “%s” has no row named “%s”."),
                       table->view->id, *names);
          return NULL;
        }
      g_array_append_val (rows, row);
    }
  return g_steal_pointer (&rows);
}

/* Events can be too many for one table. Comparing and selecting need them all at once. */
static gboolean
comes_in_pages (const StrataView *view, const GPtrArray *queries, const Options *options)
{
  return view == &strata_events_view && queries->len == 1 && options->selection == NULL;
}

/* If the rows come in pages, the table has only the columns. */
static StrataTable *
compute_table (const StrataView *view, GPtrArray *queries, const Options *options, GError **error)
{
  const char *const *selection = strata_view_takes_selection (view) ? (const char *const *) options->selection : NULL;
  g_autoptr (GArray) no_events = g_array_new (FALSE, FALSE, sizeof (StrataEventId));

  if (comes_in_pages (view, queries, options))
    return strata_events_compute_listed (view, queries->pdata[0], no_events, error);
  return strata_compare_view (view, (StrataQuery **) queries->pdata, queries->len, selection, NULL, error);
}

static void
print_pages (StrataTable *headings, const StrataOrderSpec *spec, const GArray *chosen, const StrataTableFormat *format)
{
  g_autoptr (StrataEventPages) pages = strata_event_pages_new (headings, spec);
  g_autoptr (StrataOrder) first = strata_event_pages_next (pages);
  g_autoptr (GArray) columns = strata_shown_columns_move (chosen, strata_order_get_table (first));

  format->write (&(StrataReport){ first, columns, .pages = pages }, stdout);
}

static gboolean
print_table (const StrataView *view, StrataTable *table, GPtrArray *queries, const Options *options, guint limit,
             const StrataTableFormat *format, GError **error)
{
  StrataOrderSpec spec = strata_order_spec_for (table);
  g_autoptr (GArray) columns = NULL;
  g_autoptr (GArray) rows = NULL;
  g_autoptr (GPtrArray) details = NULL;
  gboolean selects_rows = options->selection != NULL && !strata_view_takes_selection (view);
  g_autofree char *search = options->search != NULL ? strata_text_from_bytes (options->search) : NULL;

  if (options->metrics != NULL && (columns = strata_metric_spec_parse (table, options->metrics, error)) == NULL)
    return FALSE;
  if (options->sort != NULL && !strata_metric_spec_sort (table, options->sort, &spec, error))
    return FALSE;
  if (selects_rows && (rows = select_rows (table, options->selection, error)) == NULL)
    return FALSE;
  if (rows != NULL && rows->len == 1
      && (details = strata_details_for_row (table, g_array_index (rows, guint, 0), NULL, error)) == NULL)
    return FALSE;

  /* Without --sort, keep the view's sort column if it was chosen, and otherwise sort by the first chosen metric. */
  gboolean needs_sort_column = columns != NULL && options->sort == NULL && spec.by == STRATA_SORT_COLUMN;
  for (guint i = columns != NULL ? columns->len : 0; needs_sort_column && i-- > 0;)
    {
      const StrataColumn *column = g_array_index (columns, StrataShownColumn, i).column;

      if (!(column->flags & STRATA_COLUMN_ATTRIBUTE))
        spec.column = column;
      needs_sort_column = column != table->sort;
    }
  /* Text shows the sort column even if it starts hidden. */
  if (spec.by == STRATA_SORT_COLUMN)
    table->sort = spec.column;
  spec.limit = limit;
  spec.search = search;
  if (comes_in_pages (view, queries, options))
    {
      print_pages (table, &spec, columns, format);
      return TRUE;
    }

  g_autoptr (StrataOrder) order = strata_order_compute (table, &spec, NULL, error);
  g_autofree char *heading =
      queries->len > 1 ? strata_compare_describe_elapsed ((StrataQuery **) queries->pdata, queries->len) : NULL;
  if (order != NULL)
    format->write (&(StrataReport){ order, columns, rows, heading, details }, stdout);
  return order != NULL;
}

int
strata_command_report (int argc, char **argv)
{
  g_auto (Options) options = { 0 };
  g_autoptr (GOptionContext) context = describe_options (&options);
  g_autoptr (StrataInput) input = strata_input_new (context);
  g_autoptr (GError) error = NULL;
  guint limit = 0;

  if (!g_option_context_parse (context, &argc, &argv, &error) || !parse_limit (options.limit, &limit, &error))
    return strata_exit_with_error (error);
  if (options.arguments == NULL)
    {
      g_set_error_literal (&error, STRATA_ERROR, STRATA_ERROR_USAGE,
                           _ ("Name a view and a recording, as in “strata report files run.er”."));
      return strata_exit_with_error (error);
    }
  for (GStrv name = options.selection; name != NULL && *name != NULL; name++)
    {
      g_autofree char *bytes = *name;

      *name = strata_text_from_bytes (bytes);
    }

  const StrataView *view = strata_view_find (options.arguments[0], &error);
  const StrataTableFormat *format =
      view != NULL ? strata_table_format_find (options.format != NULL ? options.format : "text", &error) : NULL;
  g_autoptr (GPtrArray) queries = format != NULL ? strata_input_load_queries (
                                      input, (const char *const *) options.arguments + 1, STRATA_INPUT_COMPARES, &error)
                                                 : NULL;
  if (queries == NULL)
    return strata_exit_with_error (error);

  g_autoptr (StrataTable) table = compute_table (view, queries, &options, &error);
  if (table == NULL || !print_table (view, table, queries, &options, limit, format, &error))
    return strata_exit_with_error (error);

  g_autoptr (GPtrArray) warnings = strata_table_list_warnings (table);
  return strata_exit_with_warnings (warnings, queries);
}
