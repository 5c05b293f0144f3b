#include "chart/layout/figure-frame.h"

#include "analysis/compare/heading.h"
#include "analysis/query/repeats.h"
#include "analysis/views/experiment.h"
#include "base/units.h"
#include "chart/scene/axis.h"

#include <glib/gi18n-lib.h>

#define MARGIN 24
#define TITLE_HEIGHT 28
#define GAP 12
#define MAX_WARNINGS 3

static void
append_part (GString *text, const char *part)
{
  if (part != NULL && *part != '\0')
    g_string_append (g_string_append (text, text->len > 0 ? " · " : ""), part);
}

static char *
describe_runs (const StrataProfile *profile, gboolean is_compared)
{
  guint n_runs = profile->runs->len;
  const char *first = n_runs > 0 ? strata_profile_get_run (profile, 0)->name : "";

  if (profile->repeats->len > 0 && !is_compared)
    return strata_profile_describe_repeat (profile);
  for (guint i = 0; i < profile->repeats->len; i++)
    n_runs += ((const StrataProfile *) profile->repeats->pdata[i])->runs->len;
  if (n_runs <= 1)
    return g_strdup (first);
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s and %u more run", "%s and %u more runs", n_runs - 1), first,
                          n_runs - 1);
}

static char *
describe_source (const StrataChart *chart)
{
  StrataProfile *profile = strata_query_get_profile (chart->query);
  g_autofree char *runs = describe_runs (profile, chart->baseline != NULL);
  gint64 end = strata_profile_get_end (profile);

  if (chart->baseline != NULL)
    {
      g_autofree char *baseline = describe_runs (strata_query_get_profile (chart->baseline), TRUE);
      g_autofree char *elapsed =
          strata_compare_describe_elapsed ((StrataQuery *[]){ chart->baseline, chart->query }, 2);

      return g_strdup_printf (_ ("%s against the baseline %s · %s"), runs, baseline, elapsed);
    }

  GString *text = g_string_new (runs);
  g_autofree char *length = end > 0 ? strata_format_value (STRATA_UNIT_NS, end) : NULL;
  append_part (text, profile->processes->len > 0 ? strata_query_name_program (chart->query, 0) : NULL);
  append_part (text, length);
  return g_string_free (text, FALSE);
}

static char *
describe_filters (const StrataChart *chart, const StrataViewport *viewport)
{
  g_autoptr (GString) filters = g_string_new (viewport->filters);

  if (viewport->filters == NULL)
    {
      g_autofree char *range = strata_query_has_range (chart->query) ? strata_format_range (chart->time) : NULL;

      append_part (filters, range);
      append_part (filters, strata_query_get_expression (chart->query));
    }
  if (strata_settings_get (strata_query_get_settings (chart->query), STRATA_SETTING_HIDE_IDLE))
    append_part (filters, _ ("idle waiting hidden"));
  return filters->len > 0 ? g_strdup_printf (_ ("Filters: %s"), filters->str) : NULL;
}

static void
add_lines (GPtrArray *lines, StrataFont font, const char *text, double width, guint max_lines)
{
  g_auto (GStrv) wrapped = text != NULL ? strata_font_wrap (font, text, width - 2 * MARGIN, max_lines) : NULL;

  for (guint i = 0; wrapped != NULL && wrapped[i] != NULL; i++)
    g_ptr_array_add (lines, g_strdup (wrapped[i]));
}

static GPtrArray *
list_subtitles (const StrataChart *chart, const StrataViewport *viewport)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *source = describe_source (chart), *filters = describe_filters (chart, viewport);

  add_lines (lines, STRATA_FONT_BODY, source, viewport->width, 4);
  add_lines (lines, STRATA_FONT_BODY, filters, viewport->width, 3);
  return lines;
}

static GPtrArray *
list_footnotes (const GPtrArray *warnings, const StrataViewport *viewport)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < MIN (warnings->len, MAX_WARNINGS); i++)
    {
      const StrataWarning *warning = g_ptr_array_index (warnings, i);
      g_autofree char *text = g_strdup_printf (_ ("Warning: %s"), warning->message);

      if (warning->severity > STRATA_SEVERITY_NOTE)
        add_lines (lines, STRATA_FONT_SMALL, text, viewport->width, 2);
    }
  return lines;
}

double
strata_figure_frame_measure (const StrataChart *chart, const StrataViewport *viewport, const GPtrArray *warnings)
{
  g_autoptr (GPtrArray) subtitles = list_subtitles (chart, viewport);
  g_autoptr (GPtrArray) footnotes = list_footnotes (warnings, viewport);

  return 2 * MARGIN + TITLE_HEIGHT + GAP + (subtitles->len + footnotes->len) * STRATA_LINE_HEIGHT
         + (footnotes->len > 0 ? GAP : 0);
}

StrataBox
strata_figure_frame_draw (const StrataChart *chart, const StrataViewport *viewport, const GPtrArray *warnings,
                          StrataScene *scene)
{
  g_autoptr (GPtrArray) subtitles = list_subtitles (chart, viewport);
  g_autoptr (GPtrArray) footnotes = list_footnotes (warnings, viewport);
  StrataBox box = strata_box_inset ((StrataBox){ 0, 0, scene->width, scene->height }, MARGIN, MARGIN);
  StrataBox foot = strata_box_cut_bottom (&box, footnotes->len * STRATA_LINE_HEIGHT);

  strata_scene_add_text (scene, strata_box_cut_top (&box, TITLE_HEIGHT), chart->title,
                         (StrataTextStyle){ STRATA_FONT_TITLE, scene->palette->text });
  for (guint i = 0; i < subtitles->len; i++)
    strata_scene_add_text (scene, strata_box_cut_top (&box, STRATA_LINE_HEIGHT), g_ptr_array_index (subtitles, i),
                           (StrataTextStyle){ STRATA_FONT_BODY, scene->palette->dim_text });
  for (guint i = 0; i < footnotes->len; i++)
    strata_scene_add_text (scene, strata_box_cut_top (&foot, STRATA_LINE_HEIGHT), g_ptr_array_index (footnotes, i),
                           (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->warning });
  strata_box_cut_top (&box, GAP);
  strata_box_cut_bottom (&box, footnotes->len > 0 ? GAP : 0);
  return box;
}
