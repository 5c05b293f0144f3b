#include "chart/layout/chart.h"

#include "analysis/query/measured.h"
#include "analysis/views/experiment.h"
#include "base/error.h"
#include "chart/layout/figure-frame.h"
#include "chart/layout/series.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>
#include <locale.h>
#include <math.h>

#define EMPTY_HEIGHT 120

static StrataRange
get_query_time (StrataQuery *query)
{
  StrataRange range = strata_query_get_range (query);
  gint64 start = MAX (range.start, 0);
  /* A range leaves out its end, and an event can happen at the run's last moment. */
  gint64 end = MIN (range.end, strata_profile_get_end (strata_query_get_profile (query)) + 1);

  return (StrataRange){ start, MAX (end, start + 1) };
}

static void
add_warnings_table (StrataChart *self)
{
  self->warnings_table = strata_table_new (self->query, NULL, 0);
  self->warnings_table->kinds = self->kinds;
  if ((self->kinds & STRATA_HEAP_KINDS) && self->empty == NULL)
    strata_warn_of_unrecorded_frees (self->query, STRATA_SEVERITY_WARNING, self->warnings_table->warnings);

  g_autoptr (GError) error = NULL;
  if (self->has_lanes && strata_settings_get (strata_query_get_settings (self->query), STRATA_SETTING_MARK_PATH)
      && !strata_profile_check_wakers (strata_query_get_profile (self->query), &error))
    strata_warnings_add (self->warnings_table->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "no-wakeups", "%s",
                         error->message);
}

StrataChart *
strata_chart_new (const StrataChartKind *kind, const StrataChartSource *source, GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (StrataChart) self = g_atomic_rc_box_new0 (StrataChart);
  StrataTable *table = source->order != NULL ? strata_order_get_table (source->order) : source->table;

  g_assert (table != NULL || source->n_queries > 0);
  self->kind = kind;
  self->table = table != NULL ? strata_table_ref (table) : NULL;
  self->query = strata_query_ref (source->n_queries > 0 ? source->queries[source->n_queries - 1] : table->query);
  self->time = get_query_time (self->query);
  if (!kind->prepare (self, source, cancellable, error))
    return NULL;
  if (source->metric != NULL && self->table == NULL && strata_chart_find_metric (self, source->metric) == NULL)
    {
      g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("There is no metric “%s”."), source->metric);
      return NULL;
    }
  if (self->table == NULL)
    add_warnings_table (self);
  if (source->title != NULL || self->title == NULL)
    {
      g_free (self->title);
      self->title = g_strdup (source->title != NULL ? source->title : _ (kind->title));
    }
  return g_steal_pointer (&self);
}

StrataChart *
strata_chart_ref (StrataChart *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
chart_clear (gpointer data)
{
  StrataChart *self = data;

  if (self->data != NULL)
    self->kind->free_data (self->data);
  g_clear_pointer (&self->table, strata_table_unref);
  g_clear_pointer (&self->warnings_table, strata_table_unref);
  g_clear_pointer (&self->baseline, strata_query_unref);
  strata_query_unref (self->query);
  g_free (self->title);
  g_free (self->empty);
}

void
strata_chart_unref (StrataChart *self)
{
  g_atomic_rc_box_release_full (self, chart_clear);
}

static void
draw_empty (const StrataChart *self, StrataScene *scene, StrataBox box)
{
  g_auto (GStrv) lines = strata_font_wrap (STRATA_FONT_BODY, self->empty, box.width - 24, 4);

  strata_box_cut_top (&box, fmax (box.height - g_strv_length (lines) * STRATA_LINE_HEIGHT, 0) / 2);
  for (guint i = 0; lines[i] != NULL; i++)
    strata_scene_add_text (scene, strata_box_cut_top (&box, STRATA_LINE_HEIGHT), lines[i],
                           (StrataTextStyle){ STRATA_FONT_BODY, scene->palette->dim_text, 0.5 });
}

/* A figure may be passed on to others, so it names only a process's program. On screen the whole command is shown. */
static char *
describe (const StrataChart *self, const StrataHit *hit, gboolean in_figure)
{
  g_autofree char *text = self->kind->describe != NULL ? self->kind->describe (self, hit) : NULL;
  guint32 process = self->kind->find_process != NULL ? self->kind->find_process (self, hit) : STRATA_NONE;

  if (process == STRATA_NONE)
    return g_steal_pointer (&text);
  return g_strjoin ("\n", text,
                    in_figure ? strata_query_name_program (self->query, process)
                              : strata_profile_get_process (strata_query_get_profile (self->query), process)->command,
                    NULL);
}

static void
add_tips (const StrataChart *self, StrataScene *scene)
{
  for (guint i = 0; i < scene->hits->len; i++)
    {
      StrataHit *hit = &g_array_index (scene->hits, StrataHit, i);
      g_autofree char *tip = hit->box.width >= 2 && hit->box.height >= 2 ? describe (self, hit, TRUE) : NULL;

      hit->tip = tip != NULL ? g_string_chunk_insert (scene->strings, tip) : NULL;
    }
}

static double
choose_height (const StrataChart *self, const StrataViewport *viewport, const GPtrArray *warnings)
{
  if (viewport->height > 0)
    return viewport->height;
  return ceil ((self->empty != NULL ? EMPTY_HEIGHT : self->kind->get_height (self, viewport))
               + (viewport->is_figure ? strata_figure_frame_measure (self, viewport, warnings) : 0));
}

static StrataScene *
lay_out (StrataChart *self, const StrataViewport *viewport, GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) warnings = viewport->is_figure ? strata_chart_list_warnings (self) : NULL;
  g_autoptr (StrataScene) scene =
      strata_scene_new (viewport->width, choose_height (self, viewport, warnings), viewport->dark);
  StrataBox box = { 0, 0, scene->width, scene->height };

  scene->title = g_string_chunk_insert (scene->strings, self->title);
  scene->time = viewport->time.end > viewport->time.start ? viewport->time : self->time;
  scene->is_opaque = viewport->is_figure;
  scene->palette = strata_palette_get (viewport->dark, viewport->high_contrast);
  scene->highlighted = viewport->highlighted;
  if (viewport->is_figure)
    box = strata_figure_frame_draw (self, viewport, warnings, scene);

  if (self->empty != NULL)
    draw_empty (self, scene, box);
  else
    self->kind->draw (self, viewport, scene, box, cancellable);
  strata_scene_tell_labels_apart (scene);
  if (viewport->is_figure)
    add_tips (self, scene);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&scene);
}

/* A figure may be read anywhere, so its numbers are written in the same way in every locale. */
StrataScene *
strata_chart_lay_out (StrataChart *self, const StrataViewport *viewport, GCancellable *cancellable, GError **error)
{
  if (!viewport->is_figure)
    return lay_out (self, viewport, cancellable, error);

  locale_t c_numbers = newlocale (LC_NUMERIC_MASK, "C", duplocale (LC_GLOBAL_LOCALE));
  locale_t previous = uselocale (c_numbers);
  StrataScene *scene = lay_out (self, viewport, cancellable, error);

  uselocale (previous);
  freelocale (c_numbers);
  return scene;
}

char *
strata_chart_describe (const StrataChart *self, const StrataHit *hit)
{
  return describe (self, hit, FALSE);
}

GPtrArray *
strata_chart_list_warnings (const StrataChart *self)
{
  return strata_table_list_warnings (self->table != NULL ? self->table : self->warnings_table);
}
