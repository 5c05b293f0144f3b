/* Exports a profile as one HTML file that needs no others: the summary, the charts and the main tables. */
#include "analysis/catalog.h"
#include "analysis/code/counted-threads.h"
#include "analysis/compare/compare.h"
#include "analysis/compare/heading.h"
#include "analysis/views/experiment.h"
#include "base/units.h"
#include "chart/catalog.h"
#include "chart/scene/image.h"
#include "chart/scene/svg.h"
#include "output/html-table.h"
#include "output/metric-spec.h"
#include "output/profile-export-formats.h"
#include "output/profile-export.h"
#include "output/stream.h"

#include <glib/gi18n-lib.h>

#define MAX_ROWS 25
/* A browser is slow to draw more shapes than this, so such a chart becomes a bitmap. */
#define MAX_SHAPES 20000

static const char *const chart_ids[] = { "timeline", "flame", "heap" };
static const StrataView *const views[] = { &strata_functions_view, &strata_threads_view, &strata_files_view,
                                           &strata_io_stacks_view, &strata_locks_view,   &strata_holders_view,
                                           &strata_waits_view,     &strata_wakers_view,  &strata_heap_view,
                                           &strata_leaks_view };

static const char head[] =
    "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta name=\"generator\" content=\"Strata\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src "
    "data:\">\n"
    "<style>\n"
    "body { font: 15px/1.45 Cantarell, system-ui, sans-serif; color: #2e3436; background: #fafafa; max-width: 1200px;\n"
    "  margin: 2em auto; padding: 0 1em; }\n"
    "h1, p, li { overflow-wrap: anywhere; }\n"
    "h1 { margin-bottom: 0; }\n"
    "h2 { font-size: 1.2em; margin: 1.6em 0 .5em; }\n"
    "p { margin: .3em 0; }\n"
    ".card { background: #fff; border: 1px solid #ddd; border-radius: 10px; overflow-x: auto; margin: .6em 0; }\n"
    ".card > svg, .card > img { display: block; width: 100%; min-width: 700px; height: auto; }\n"
    "ol.card { padding: .4em 1em .4em 2.4em; }\n"
    "li { margin: .5em 0; }\n"
    ".warning { background: #fdf3d4; border-radius: 8px; padding: .5em .9em; margin: .5em 0; }\n"
    ".dim { color: #666b6e; }\n"
    "table { border-collapse: collapse; width: 100%; font-size: .93em; font-variant-numeric: tabular-nums; }\n"
    "th, td { padding: .3em .8em; text-align: right; }\n"
    "td { border-top: 1px solid #eee; white-space: nowrap; }\n"
    "th { color: #666b6e; vertical-align: bottom; }\n"
    ".name, .text { text-align: left; }\n"
    ".name, .prose { white-space: normal; overflow-wrap: anywhere; min-width: 15em; }\n"
    ".total { font-weight: bold; }\n"
    ".share { min-width: 4em; background: linear-gradient(90deg, #c9dff8 var(--share), transparent 0) content-box; }\n"
    "@media print { .card { break-inside: avoid; } }\n"
    "</style>\n";

typedef struct
{
  const StrataProfileExport *request;
  StrataQuery *query;
  StrataProfile *profile;
  FILE *stream;
  StrataWarnings *warnings; /* those that have been written */
} Page;

static void
write_warnings (Page *self, GPtrArray *list)
{
  g_autoptr (GPtrArray) warnings = list;

  for (guint i = 0; i < warnings->len; i++)
    {
      const StrataWarning *warning = warnings->pdata[i];
      guint n_written = strata_warnings_get_length (self->warnings);

      strata_warnings_add_copy (self->warnings, warning);
      if (strata_warnings_get_length (self->warnings) > n_written)
        strata_html_write_element ("p", warning->severity == STRATA_SEVERITY_NOTE ? "dim" : "warning", warning->message,
                                   self->stream);
    }
}

static char *
dup_run_names (const StrataProfile *profile)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < profile->runs->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? " + " : "", strata_profile_get_run (profile, i)->name);
  for (guint i = 0; i < profile->repeats->len; i++)
    {
      g_autofree char *repeat = dup_run_names (profile->repeats->pdata[i]);

      g_string_append_printf (names, ", %s", repeat);
    }
  return g_string_free (names, FALSE);
}

static void
write_fact (const Page *self, const char *title, const char *value)
{
  g_autofree char *text = value != NULL && *value != '\0' ? g_strdup_printf (_ ("%s: %s"), title, value) : NULL;

  if (text != NULL)
    strata_html_write_element ("p", NULL, text, self->stream);
}

static void
write_filters (const Page *self)
{
  StrataRange range = strata_query_get_range (self->query);
  g_autofree char *start = strata_format_value (STRATA_UNIT_NS, MAX (range.start, 0));
  g_autofree char *end = strata_format_value (STRATA_UNIT_NS, MIN (range.end, strata_profile_get_end (self->profile)));
  g_autofree char *times = g_strdup_printf ("%s – %s", start, end);

  write_fact (self, _ ("Filter"),
              self->request->filters != NULL ? self->request->filters : strata_query_get_expression (self->query));
  if (self->request->filters == NULL && strata_query_has_range (self->query))
    write_fact (self, _ ("Time range"), times);
}

static void
write_heading (Page *self)
{
  const StrataProfileExport *request = self->request;
  g_autofree char *title = dup_run_names (self->profile);
  g_autofree char *elapsed = strata_compare_describe_elapsed (request->queries, request->n_queries);

  fputs (head, self->stream);
  strata_html_write_element ("title", NULL, title, self->stream);
  fputs ("\n</head>\n<body>\n", self->stream);
  strata_html_write_element ("h1", NULL, title, self->stream);
  if (self->profile->processes->len > 0)
    write_fact (self, _ ("Command"), strata_query_name_program (self->query, 0));
  for (guint i = 0; i + 1 < request->n_queries; i++)
    {
      g_autofree char *baseline = dup_run_names (strata_query_get_profile (request->queries[i]));

      write_fact (self, _ ("Baseline"), baseline);
    }
  strata_html_write_element ("p", NULL, elapsed, self->stream);
  write_filters (self);
  write_warnings (self, strata_profile_export_list_warnings (request));
}

static gboolean
write_findings (Page *self, GError **error)
{
  g_autoptr (StrataTable) table =
      strata_view_compute (&strata_summary_view, self->query, NULL, self->request->cancellable, error);

  if (table == NULL)
    return FALSE;

  const StrataColumn *advice = strata_table_find_column (table, "advice"),
                     *elapsed = strata_table_find_column (table, "elapsed");
  g_autofree char *repeat = strata_profile_describe_repeat (self->profile);
  strata_html_write_element ("h2", NULL, _ (table->view->title), self->stream);
  write_fact (self, _ ("Run"), repeat);
  for (guint row = 0; row < table->n_rows; row++)
    {
      g_autofree char *sentence = strata_table_dup_name (table, row);
      g_autofree char *next_step = advice != NULL ? strata_table_format_cell (table, advice, row) : g_strdup ("");

      fputs (row == 0 ? "<ol class=\"card\">\n<li>" : "<li>", self->stream);
      strata_html_write_element ("p", NULL, sentence, self->stream);
      strata_html_write_element ("p", "dim", next_step, self->stream);
      if (elapsed->values[row] != STRATA_NOT_RECORDED)
        {
          g_autofree char *most = strata_table_format_cell (table, elapsed, row),
                          *bound = g_strdup_printf (_ ("A fix could save up to %s."), most);

          strata_html_write_element ("p", "dim", bound, self->stream);
        }
      fputs (row + 1 == table->n_rows ? "</li>\n</ol>\n" : "</li>\n", self->stream);
    }
  write_warnings (self, strata_table_list_warnings (table));
  return TRUE;
}

static gboolean
write_scene (const StrataScene *scene, FILE *stream, GError **error)
{
  if (scene->shapes->len <= MAX_SHAPES)
    {
      g_autofree char *svg = strata_scene_to_svg (scene, 1);

      fprintf (stream, "<div class=\"card\">%s</div>\n", svg);
      return TRUE;
    }

  g_autoptr (GBytes) png = strata_image_format_for_path (".png", NULL)->encode (scene, STRATA_FIGURE_SCALE, error);
  if (png == NULL)
    return FALSE;

  g_autofree char *data = g_base64_encode (g_bytes_get_data (png, NULL), g_bytes_get_size (png));
  g_autofree char *title = g_markup_escape_text (scene->title, -1);
  fprintf (stream, "<div class=\"card\"><img alt=\"%s\" src=\"data:image/png;base64,%s\"></div>\n", title, data);
  return TRUE;
}

static gboolean
write_chart (const Page *self, const char *id, GError **error)
{
  const StrataProfileExport *request = self->request;
  StrataChartSource source = { request->queries, request->n_queries,
                               g_str_equal (id, "flame") ? request->metric : NULL };
  StrataViewport viewport = { STRATA_FIGURE_WIDTH, .is_figure = TRUE, .filters = request->filters };
  g_autoptr (StrataChart) chart =
      strata_chart_new (strata_chart_kind_find (id, NULL), &source, request->cancellable, error);

  if (chart == NULL || chart->empty != NULL)
    return chart != NULL;

  g_autoptr (StrataScene) scene = strata_chart_lay_out (chart, &viewport, request->cancellable, error);
  return scene != NULL && write_scene (scene, self->stream, error);
}

static gboolean
write_view (Page *self, const StrataView *view, GError **error)
{
  const StrataProfileExport *request = self->request;
  guint n_baselines = view->section != STRATA_SECTION_EXPERIMENT ? request->n_queries - 1 : 0;
  g_autoptr (StrataTable) table = strata_compare_view (view, request->queries + request->n_queries - 1 - n_baselines,
                                                       n_baselines + 1, NULL, request->cancellable, error);

  if (table == NULL || table->n_rows == 0)
    return table != NULL;

  const StrataColumn *chosen = request->metric != NULL ? strata_metric_spec_find (table, request->metric, NULL) : NULL;
  if (chosen != NULL)
    table->sort = chosen;

  StrataOrderSpec spec = strata_order_spec_for (table);
  g_autoptr (StrataOrder) order = strata_order_compute (table, &spec, request->cancellable, error);
  if (order == NULL)
    return FALSE;
  strata_html_write_element ("h2", NULL, _ (view->title), self->stream);
  write_warnings (self, strata_table_list_warnings (table));
  strata_html_write_table (order, MAX_ROWS, self->stream);
  return TRUE;
}

static gboolean
write_html (const StrataProfileExport *request, FILE *stream, GError **error)
{
  StrataQuery *query = strata_profile_export_get_query (request);
  g_autoptr (StrataWarnings) warnings = strata_warnings_new ();
  Page self = { request, query, strata_query_get_profile (query), stream, warnings };

  write_heading (&self);
  if (!write_findings (&self, error))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (chart_ids) && !strata_stream_has_ended (stream); i++)
    if (!write_chart (&self, chart_ids[i], error))
      return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (views) && !strata_stream_has_ended (stream); i++)
    if (strata_view_has_data (views[i], self.profile) && !write_view (&self, views[i], error))
      return FALSE;
  if (strata_stream_has_ended (stream))
    return TRUE;
  if (strata_profile_has_ranks (self.profile) && !write_view (&self, &strata_imbalance_view, error))
    return FALSE;
  if (!write_view (&self, &strata_shared_experiment_view, error))
    return FALSE;
  /* Reading traces and symbols for the page can have added warnings. */
  write_warnings (&self, strata_profile_export_list_warnings (request));
  fputs ("</body>\n</html>\n", stream);
  return TRUE;
}

const StrataExportFormat strata_html_format = { "html", N_ ("HTML Report"), "html", write_html, .compares = TRUE };
