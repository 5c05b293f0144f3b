#include "chart/timeline/heap-plot.h"

#include "analysis/query/heap-curve.h"
#include "base/sort.h"
#include "base/units.h"
#include "chart/scene/axis.h"
#include "chart/scene/stacked-columns.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define BLOCK 128

struct _StrataHeapPlot
{
  StrataHeapCurve *curve;
  gint64 *block_peaks; /* the peak of every BLOCK points, so that a column need not read them all */
};

StrataHeapPlot *
strata_heap_plot_new (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  StrataHeapCurve *curve = strata_heap_curve_compute (query, STRATA_NONE, cancellable, error);

  if (curve == NULL)
    return NULL;

  StrataHeapPlot *self = g_new (StrataHeapPlot, 1);
  *self = (StrataHeapPlot){ curve, g_new0 (gint64, curve->points->len / BLOCK + 1) };
  for (guint i = 0; i < curve->points->len; i++)
    self->block_peaks[i / BLOCK] =
        MAX (self->block_peaks[i / BLOCK], g_array_index (curve->points, StrataHeapPoint, i).bytes);
  return self;
}

void
strata_heap_plot_free (StrataHeapPlot *self)
{
  strata_heap_curve_free (self->curve);
  g_free (self->block_peaks);
  g_free (self);
}

gboolean
strata_heap_plot_is_empty (const StrataHeapPlot *self)
{
  return self->curve->points->len == 0 || self->curve->peak.bytes <= 0;
}

gint64
strata_heap_plot_get_most (const StrataHeapPlot *self, StrataRange time)
{
  const StrataHeapPoint *points = (const StrataHeapPoint *) self->curve->points->data;
  guint n_points = self->curve->points->len;
  gsize i = strata_count_at_most (&points->time, n_points, sizeof *points, time.start);
  gsize end = strata_count_at_most (&points->time, n_points, sizeof *points, time.end - 1);
  gint64 most = i > 0 ? points[i - 1].bytes : 0;

  while (i < end)
    {
      gboolean whole_block = i % BLOCK == 0 && i + BLOCK <= end;

      most = MAX (most, whole_block ? self->block_peaks[i / BLOCK] : points[i].bytes);
      i += whole_block ? BLOCK : 1;
    }
  return most;
}

static void
mark_peak (const StrataHeapPlot *self, StrataScene *scene, StrataBox box, const StrataScale *scale, double headroom)
{
  StrataHeapPoint peak = self->curve->peak;
  double x = strata_scene_time_to_x (scene, peak.time);
  double y = box.y + box.height * (1 - strata_scale_get_fraction (scale, (double) peak.bytes));
  g_autofree char *size = strata_format_value (STRATA_UNIT_BYTES, peak.bytes);
  g_autofree char *time = strata_format_time (peak.time, (scene->time.end - scene->time.start) / 1000);
  g_autofree char *label = g_strdup_printf (_ ("Peak: %s at %s"), size, time);
  double width = strata_font_measure (STRATA_FONT_SMALL, label) + 2;

  if (peak.time < scene->time.start || peak.time >= scene->time.end)
    return;
  strata_scene_add_rounded (scene, (StrataBox){ x - 2.5, y - 2.5, 5, 5 }, scene->palette->text);

  StrataBox place = { fmax (fmin (x - width / 2, box.x + box.width - width), box.x), y - 19, width, 16 };
  /* If there is no room above the dot, the label goes beside it. */
  if (place.y < box.y - headroom)
    place = (StrataBox){ x - width - 5 >= box.x ? x - width - 5 : x + 5, box.y - headroom + 2, width, 16 };
  strata_scene_add_text (scene, place, label, (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->text, 0.5 });
}

static void
draw_area (const StrataHeapPlot *self, StrataScene *scene, StrataBox box, const StrataScale *scale)
{
  StrataColor color = strata_palette_get_category (scene->palette, STRATA_KIND_HEAP, STRATA_HEAP_FREED_BLOCK);
  g_autoptr (StrataStackedColumns) columns = strata_stacked_columns_new (scene, box);
  double pixel = 1 / fmax (box.height, 1), before = -1;

  for (guint i = 0; i < (guint) box.width; i++)
    {
      StrataRange time = { strata_scene_x_to_time (scene, box.x + i), strata_scene_x_to_time (scene, box.x + i + 1) };
      double share = strata_scale_get_fraction (scale, (double) strata_heap_plot_get_most (self, time));
      /* The outline joins the previous column's height to this one's. */
      double low = fmax (fmin (share, before < 0 ? share : before) - 2 * pixel, 0), high = fmax (share, before);

      strata_stacked_columns_begin (columns, box.x + i, box.x + i + 1);
      strata_stacked_columns_add_part (columns, low, strata_color_with_alpha (color, 0.35), NULL);
      strata_stacked_columns_add_part (columns, high > 0 ? fmax (high - low, pixel) : 0, color, NULL);
      before = share;
    }
}

void
strata_heap_plot_draw (const StrataHeapPlot *self, StrataScene *scene, StrataBox box, double axis_width,
                       double headroom)
{
  double most = (double) strata_heap_plot_get_most (self, scene->time);
  StrataScale scale = strata_scale_fit (STRATA_UNIT_BYTES, 0, most, sqrt (box.height) / 3);

  strata_axis_draw_left (scene, &scale, box, axis_width);
  draw_area (self, scene, box, &scale);
  mark_peak (self, scene, box, &scale, headroom);
  strata_scene_add_hit (scene, box, STRATA_HIT_HEAP, 0);
}
