#include "app/charts/chart-jobs.h"

#include "chart/scene/image.h"

typedef struct
{
  const StrataChartKind *kind;
  GPtrArray *queries;
  char *metric;
  StrataTable *table;
  GStrv selection;
  char *context;
  StrataLaneChoices *lanes;
} ChartRequest;

typedef struct
{
  StrataChart *chart;
  StrataViewport viewport;
  char *search;
  char *marked;
  double scale;
} PictureRequest;

static void
chart_request_free (gpointer data)
{
  ChartRequest *self = data;

  g_ptr_array_unref (self->queries);
  g_free (self->metric);
  g_clear_pointer (&self->table, strata_table_unref);
  g_strfreev (self->selection);
  g_free (self->context);
  strata_lane_choices_free (self->lanes);
  g_free (self);
}

static gpointer
make_chart (gpointer input, GCancellable *cancellable, GError **error)
{
  const ChartRequest *request = input;
  StrataChartSource source = { (StrataQuery **) request->queries->pdata,
                               request->queries->len,
                               request->metric,
                               request->table,
                               .selection = (const char *const *) request->selection,
                               .context = request->context,
                               .lanes = request->lanes };

  StrataChart *chart = source.metric != NULL ? strata_chart_new (request->kind, &source, cancellable, NULL) : NULL;

  /* The picked metric may not exist under this filter, so fall back to the default. For example, values without times
   * are absent under a time range. */
  source.metric = NULL;
  return chart != NULL ? chart : strata_chart_new (request->kind, &source, cancellable, error);
}

StrataJob *
strata_chart_job_new (StrataJobGroup *group, StrataDoneFunc done, gpointer owner)
{
  static const StrataWork work = { make_chart, chart_request_free, (GDestroyNotify) strata_chart_unref };

  return strata_job_new (group, &work, done, owner);
}

void
strata_chart_job_start (StrataJob *job, const StrataChartKind *kind, const StrataChartSource *source)
{
  ChartRequest *request = g_new (ChartRequest, 1);

  *request = (ChartRequest){ kind,
                             g_ptr_array_new_with_free_func ((GDestroyNotify) strata_query_unref),
                             g_strdup (source->metric),
                             source->table ? strata_table_ref (source->table) : NULL,
                             g_strdupv ((GStrv) source->selection),
                             g_strdup (source->context),
                             strata_lane_choices_copy (source->lanes) };
  for (guint i = 0; i < source->n_queries; i++)
    g_ptr_array_add (request->queries, strata_query_ref (source->queries[i]));
  strata_job_start (job, request);
}

StrataPicture *
strata_picture_ref (StrataPicture *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
picture_clear (gpointer data)
{
  StrataPicture *self = data;

  g_object_unref (self->texture);
  strata_scene_unref (self->scene);
  strata_chart_unref (self->chart);
}

void
strata_picture_unref (StrataPicture *self)
{
  g_atomic_rc_box_release_full (self, picture_clear);
}

static void
picture_request_free (gpointer data)
{
  PictureRequest *self = data;

  strata_chart_unref (self->chart);
  g_free (self->search);
  g_free (self->marked);
  g_free (self);
}

static GdkTexture *
texture_take_surface (cairo_surface_t *surface)
{
  int height = cairo_image_surface_get_height (surface);
  gsize stride = cairo_image_surface_get_stride (surface);
  g_autoptr (GBytes) pixels = g_bytes_new_with_free_func (cairo_image_surface_get_data (surface), stride * height,
                                                          (GDestroyNotify) cairo_surface_destroy, surface);

  return gdk_memory_texture_new (cairo_image_surface_get_width (surface), height, GDK_MEMORY_DEFAULT, pixels, stride);
}

static gpointer
paint_picture (gpointer input, GCancellable *cancellable, GError **error)
{
  const PictureRequest *request = input;
  g_autoptr (StrataScene) scene = strata_chart_lay_out (request->chart, &request->viewport, cancellable, error);
  cairo_surface_t *surface = scene != NULL ? strata_scene_render (scene, request->scale, error) : NULL;

  if (surface == NULL)
    return NULL;

  StrataPicture *picture = g_atomic_rc_box_new (StrataPicture);
  *picture = (StrataPicture){ strata_chart_ref (request->chart), g_steal_pointer (&scene),
                              texture_take_surface (surface), request->scale };
  return picture;
}

StrataJob *
strata_picture_job_new (StrataJobGroup *group, StrataDoneFunc done, gpointer owner)
{
  static const StrataWork work = { paint_picture, picture_request_free, (GDestroyNotify) strata_picture_unref };

  return strata_job_new (group, &work, done, owner);
}

void
strata_picture_job_start (StrataJob *job, StrataChart *chart, const StrataViewport *viewport, double scale)
{
  PictureRequest *request = g_new (PictureRequest, 1);

  *request = (PictureRequest){ strata_chart_ref (chart), *viewport, g_strdup (viewport->search),
                               g_strdup (viewport->marked), scale };
  request->viewport.search = request->search;
  request->viewport.marked = request->marked;
  strata_job_start (job, request);
}
