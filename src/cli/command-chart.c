/* `strata chart` draws a chart into an image file. */
#include "base/text.h"
#include "chart/catalog.h"
#include "chart/scene/image.h"
#include "cli/commands.h"
#include "cli/common/input.h"
#include "output/save.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A figure is laid out within these sizes, and scaled to the one that was asked for. */
#define SMALL_WIDTH 480.0
#define SMALL_HEIGHT 300.0
#define LARGE_WIDTH 1600.0
#define LARGE_HEIGHT 1000.0

typedef struct
{
  char *output;
  char *size;
  char *metric;
  char *view;
  char *search;
  char *title;
  gboolean dark;
  GStrv selection;
  GStrv arguments;
} Options;

static void
options_clear (Options *self)
{
  g_free (self->output);
  g_free (self->size);
  g_free (self->metric);
  g_free (self->view);
  g_free (self->search);
  g_free (self->title);
  g_strfreev (self->selection);
  g_strfreev (self->arguments);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static GOptionContext *
describe_options (Options *options)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output, N_ ("The file to write"), "FILE.png|svg|pdf" },
    { "size", 0, 0, G_OPTION_ARG_FILENAME, &options->size, N_ ("Width and height in pixels"), "WxH" },
    { "metric", 0, 0, G_OPTION_ARG_FILENAME, &options->metric, N_ ("The metric to draw"), "METRIC" },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &options->dark, N_ ("Draw on a dark background"), NULL },
    { "view", 0, 0, G_OPTION_ARG_FILENAME, &options->view, N_ ("The table of a bar chart or histogram"), "VIEW" },
    { "select", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->selection, N_ ("The function or file to chart"), "NAME" },
    { "search", 0, 0, G_OPTION_ARG_FILENAME, &options->search, N_ ("Mark these functions in a flame graph"), "TEXT" },
    { "title", 0, 0, G_OPTION_ARG_FILENAME, &options->title, N_ ("The title of the figure"), "TEXT" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->arguments, NULL, "KIND PATH..." },
    G_OPTION_ENTRY_NULL,
  };
  GOptionContext *context = g_option_context_new (NULL);
  g_autoptr (GString) kinds = g_string_new (_ ("Kinds:"));

  for (const StrataChartKind *const *kind = strata_chart_kinds; *kind != NULL; kind++)
    g_string_append_printf (kinds, "\n  %-10s %s", (*kind)->id, _ ((*kind)->title));
  g_option_context_set_summary (context, _ ("Draws a chart of a recording as a finished figure."));
  g_option_context_set_description (context, kinds->str);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  return context;
}

static void
convert_to_utf8 (char **value)
{
  g_autofree char *bytes = *value;

  *value = bytes != NULL ? strata_text_from_bytes (bytes) : NULL;
}

static gboolean
parse_size (const char *text, StrataViewport *viewport, double *scale, GError **error)
{
  g_auto (GStrv) sides = g_regex_split_simple ("[xX]|×", text, G_REGEX_RAW, 0);
  guint64 width, height;

  if (g_strv_length (sides) != 2
      || !g_ascii_string_to_unsigned (g_strstrip (sides[0]), 10, 1, G_MAXUINT64, &width, NULL)
      || !g_ascii_string_to_unsigned (g_strstrip (sides[1]), 10, 1, G_MAXUINT64, &height, NULL))
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                   _ ("--size takes a width and a height in pixels, such as 1200x700, not “%s”."), text);
      return FALSE;
    }

  double w = (double) width, h = (double) height;
  *scale = fmin (fmin (w / SMALL_WIDTH, h / SMALL_HEIGHT), fmax (fmin (w / LARGE_WIDTH, h / LARGE_HEIGHT), 1));
  *scale = fmax (*scale, fmax (w, h) / STRATA_MAX_IMAGE_SIDE);
  viewport->width = w / *scale;
  viewport->height = h / *scale;
  return strata_image_check_size (w, h, error);
}

/* Makes the checks that need no recording, so that a mistake is reported before a long load. */
static const StrataChartKind *
check_options (Options *options, StrataViewport *viewport, double *scale, GError **error)
{
  if (options->arguments == NULL || options->output == NULL)
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                           _ ("Name a kind of chart, a recording and a file, as in “strata chart timeline run.er -o "
                              "run.png”."));
      return NULL;
    }
  convert_to_utf8 (&options->metric);
  convert_to_utf8 (&options->search);
  convert_to_utf8 (&options->size);
  convert_to_utf8 (&options->title);
  for (GStrv name = options->selection; name != NULL && *name != NULL; name++)
    convert_to_utf8 (name);

  const StrataImageFormat *format = strata_image_format_for_path (options->output, error);
  if (format == NULL || (options->size != NULL && !parse_size (options->size, viewport, scale, error)))
    return NULL;
  if (options->size == NULL && g_str_equal (format->id, "png"))
    *scale = STRATA_FIGURE_SCALE;
  viewport->dark = options->dark;
  viewport->search = options->search;
  return strata_chart_kind_find (options->arguments[0], error);
}

static StrataChart *
make_chart (const StrataChartKind *kind, GPtrArray *queries, const Options *options, GError **error)
{
  StrataChartSource source = {
    (StrataQuery **) queries->pdata,
    queries->len,
    options->metric != NULL ? g_strstrip (options->metric) : NULL,
    .view = options->view,
    .selection = (const char *const *) options->selection,
    .title = options->title,
  };

  return strata_chart_new (kind, &source, NULL, error);
}

static gboolean
save_scene (const StrataScene *scene, double scale, const char *path, GPtrArray *queries, GError **error)
{
  g_autoptr (GBytes) bytes = strata_image_format_for_path (path, NULL)->encode (scene, scale, error);
  g_autoptr (StrataInputs) inputs = strata_inputs_new ((StrataQuery **) queries->pdata, queries->len);

  return bytes != NULL && strata_save_bytes (path, inputs, bytes, error);
}

int
strata_command_chart (int argc, char **argv)
{
  g_auto (Options) options = { 0 };
  g_autoptr (GOptionContext) context = describe_options (&options);
  g_autoptr (StrataInput) input = strata_input_new (context);
  g_autoptr (GError) error = NULL;
  StrataViewport viewport = { STRATA_FIGURE_WIDTH, .is_figure = TRUE };
  double scale = 1;

  if (!g_option_context_parse (context, &argc, &argv, &error))
    return strata_exit_with_error (error);

  const StrataChartKind *kind = check_options (&options, &viewport, &scale, &error);
  g_autoptr (GPtrArray) queries =
      kind != NULL ? strata_input_load_queries (input, (const char *const *) options.arguments + 1,
                                                kind->compares ? STRATA_INPUT_COMPARES : STRATA_INPUT_SUMS, &error)
                   : NULL;
  g_autoptr (StrataChart) chart = queries != NULL ? make_chart (kind, queries, &options, &error) : NULL;
  g_autoptr (StrataScene) scene = chart != NULL ? strata_chart_lay_out (chart, &viewport, NULL, &error) : NULL;
  if (scene == NULL || !save_scene (scene, scale, options.output, queries, &error))
    return strata_exit_with_error (error);

  g_autoptr (GPtrArray) warnings = strata_chart_list_warnings (chart);
  StrataWarning empty = { STRATA_SEVERITY_WARNING, 0, "chart-empty", chart->empty };
  StrataWarning not_compared = { STRATA_SEVERITY_WARNING, 0, "chart-not-compared",
                                 _ ("This kind of chart shows one run, so the baseline is left out.") };
  if (chart->empty != NULL)
    g_ptr_array_add (warnings, &empty);
  if (queries->len > 1 && chart->baseline == NULL)
    g_ptr_array_add (warnings, &not_compared);
  return strata_exit_with_warnings (warnings, queries);
}
