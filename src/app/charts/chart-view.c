#include "app/charts/chart-view-private.h"

#include <math.h>

G_DEFINE_TYPE_WITH_PRIVATE (StrataChartView, strata_chart_view, GTK_TYPE_WIDGET)

static guint loaded_signal;

StrataChartViewPrivate *
strata_chart_view_get_private (StrataChartView *self)
{
  return strata_chart_view_get_instance_private (self);
}

static void
frame_chart (StrataChartView *self, StrataViewport *viewport)
{
  if (STRATA_CHART_VIEW_GET_CLASS (self)->frame != NULL)
    STRATA_CHART_VIEW_GET_CLASS (self)->frame (self, strata_chart_view_get_private (self)->chart, viewport);
}

/* A picture under way is left to finish, so that a stream of changes still shows some of its steps. */
void
strata_chart_view_update (StrataChartView *self)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);

  priv->is_stale = TRUE;
  if (priv->chart == NULL || priv->picture_job == NULL || priv->width <= 0 || priv->height <= 0
      || !gtk_widget_get_mapped (GTK_WIDGET (self)) || strata_job_is_running (priv->picture_job))
    return;

  StrataViewport viewport = { priv->width, priv->height, adw_style_manager_get_dark (adw_style_manager_get_default ()),
                              .scroll = gtk_adjustment_get_value (priv->scroll) };
  frame_chart (self, &viewport);
  priv->is_stale = FALSE;
  strata_picture_job_start (priv->picture_job, priv->chart, &viewport, gtk_widget_get_scale_factor (GTK_WIDGET (self)));
}

static void
show_picture (StrataChartView *self, StrataPicture *picture)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);
  const StrataScene *scene = picture->scene;
  double window = scene->scrolled.height;

  g_clear_pointer (&priv->picture, strata_picture_unref);
  priv->picture = strata_picture_ref (picture);
  gtk_adjustment_configure (priv->scroll, gtk_adjustment_get_value (priv->scroll), 0,
                            fmax (scene->content_height, window), 40, window * 0.9, window);
  gtk_widget_set_visible (priv->scrollbar, scene->content_height > window + 1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  picture->chart->empty != NULL ? picture->chart->empty
                                  : scene->summary != NULL      ? scene->summary
                                                                : scene->title,
                                  -1);
  strata_chart_view_hover (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_painted (gpointer owner, gpointer picture, const GError *error)
{
  if (picture != NULL)
    show_picture (owner, picture);
  else
    g_signal_emit (owner, loaded_signal, 0, NULL, error);
  if (strata_chart_view_get_private (owner)->is_stale)
    strata_chart_view_update (owner);
}

static void
on_loaded (gpointer owner, gpointer chart, const GError *error)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (owner);

  strata_job_stop (priv->picture_job);
  g_clear_pointer (&priv->chart, strata_chart_unref);
  priv->chart = chart != NULL ? strata_chart_ref (chart) : NULL;
  g_signal_emit (owner, loaded_signal, 0, chart, error);
  strata_chart_view_update (owner);
}

static void
strata_chart_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (STRATA_CHART_VIEW (widget));

  if (width != priv->width || height != priv->height)
    {
      priv->width = width;
      priv->height = height;
      strata_chart_view_update (STRATA_CHART_VIEW (widget));
    }
  if (gtk_widget_get_visible (priv->scrollbar))
    {
      StrataBox box = priv->picture->scene->scrolled;
      GtkRequisition least;

      gtk_widget_get_preferred_size (priv->scrollbar, &least, NULL);
      gtk_widget_size_allocate (
          priv->scrollbar,
          &(GtkAllocation){ width - least.width, (int) box.y, least.width, MAX ((int) box.height, least.height) }, -1);
    }
  if (gtk_widget_get_visible (priv->card))
    strata_chart_view_allocate_card (STRATA_CHART_VIEW (widget));
  if (priv->menu != NULL)
    gtk_popover_present (GTK_POPOVER (priv->menu));
}

static void
strata_chart_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  StrataChartView *self = STRATA_CHART_VIEW (widget);
  const StrataPicture *picture = strata_chart_view_get_private (self)->picture;

  if (picture != NULL)
    {
      graphene_rect_t bounds = strata_box_to_rect ((StrataBox){ 0, 0, picture->scene->width, picture->scene->height });

      gtk_snapshot_append_texture (snapshot, picture->texture, &bounds);
      if (strata_chart_view_get_scene (self) != NULL && STRATA_CHART_VIEW_GET_CLASS (self)->decorate != NULL)
        STRATA_CHART_VIEW_GET_CLASS (self)->decorate (self, snapshot, picture->scene);
    }
  GTK_WIDGET_CLASS (strata_chart_view_parent_class)->snapshot (widget, snapshot);
}

static void
strata_chart_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (strata_chart_view_parent_class)->map (widget);
  if (strata_chart_view_get_private (STRATA_CHART_VIEW (widget))->is_stale)
    strata_chart_view_update (STRATA_CHART_VIEW (widget));
}

static void
strata_chart_view_dispose (GObject *object)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (STRATA_CHART_VIEW (object));

  g_clear_pointer (&priv->chart_job, strata_job_free);
  g_clear_pointer (&priv->picture_job, strata_job_free);
  g_clear_pointer (&priv->picture, strata_picture_unref);
  g_clear_pointer (&priv->chart, strata_chart_unref);
  g_clear_pointer (&priv->scrollbar, gtk_widget_unparent);
  g_clear_pointer (&priv->card, gtk_widget_unparent);
  g_clear_pointer (&priv->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (strata_chart_view_parent_class)->dispose (object);
  g_clear_pointer (&priv->tooltip, g_free);
  g_clear_object (&priv->state);
}

static void
strata_chart_view_class_init (StrataChartViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = strata_chart_view_dispose;
  widget_class->size_allocate = strata_chart_view_size_allocate;
  widget_class->snapshot = strata_chart_view_snapshot;
  widget_class->query_tooltip = strata_chart_view_query_tooltip;
  widget_class->map = strata_chart_view_map;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  loaded_signal = g_signal_new ("loaded", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);
}

static void
strata_chart_view_init (StrataChartView *self)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);
  GCallback update = G_CALLBACK (strata_chart_view_update);

  priv->scroll = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  priv->scrollbar = g_object_new (GTK_TYPE_SCROLLBAR, "orientation", GTK_ORIENTATION_VERTICAL, "adjustment",
                                  priv->scroll, "visible", FALSE, NULL);
  priv->card = g_object_new (GTK_TYPE_LABEL, "visible", FALSE, "can-target", FALSE, "xalign", 0.0, "max-width-chars",
                             64, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  gtk_widget_set_parent (priv->scrollbar, GTK_WIDGET (self));
  gtk_widget_set_parent (priv->card, GTK_WIDGET (self));
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  g_signal_connect_object (priv->scroll, "value-changed", update, self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", update, self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", update, NULL);
  strata_chart_view_add_input (self);
}

gpointer
strata_chart_view_new (GType type, StrataViewState *state, const char *label)
{
  StrataChartView *self = g_object_new (type, "focusable", TRUE, "has-tooltip", TRUE, NULL);
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);

  priv->state = g_object_ref (state);
  priv->chart_job = strata_chart_job_new (strata_view_state_get_jobs (state), on_loaded, self);
  priv->picture_job = strata_picture_job_new (strata_view_state_get_jobs (state), on_painted, self);
  g_signal_connect_object (state, "selection-changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  return self;
}

StrataViewState *
strata_chart_view_get_state (StrataChartView *self)
{
  return strata_chart_view_get_private (self)->state;
}

void
strata_chart_view_load (StrataChartView *self, const StrataChartKind *kind, const StrataChartSource *source)
{
  strata_chart_job_start (strata_chart_view_get_private (self)->chart_job, kind, source);
}

static void
report_to_page (StrataPage *page, const StrataChart *chart, const GError *error)
{
  g_autoptr (GPtrArray) warnings = chart != NULL ? strata_chart_list_warnings (chart) : NULL;

  if (chart != NULL)
    strata_page_show_warnings (page, warnings);
  else
    strata_page_show_error (page, error);
}

void
strata_chart_view_report_to (StrataChartView *self, StrataPage *page)
{
  g_signal_connect_object (self, "loaded", G_CALLBACK (report_to_page), page, G_CONNECT_SWAPPED);
}

StrataChart *
strata_chart_view_dup_chart (StrataChartView *self, StrataViewport *viewport)
{
  StrataChartViewPrivate *priv = strata_chart_view_get_private (self);

  if (priv->chart == NULL)
    return NULL;
  frame_chart (self, viewport);
  viewport->marked = NULL;
  return strata_chart_ref (priv->chart);
}

StrataChart *
strata_chart_view_get_chart (StrataChartView *self)
{
  const StrataPicture *picture = strata_chart_view_get_private (self)->picture;

  return picture != NULL && picture->chart->empty == NULL ? picture->chart : NULL;
}

const StrataScene *
strata_chart_view_get_scene (StrataChartView *self)
{
  return strata_chart_view_get_chart (self) != NULL ? strata_chart_view_get_private (self)->picture->scene : NULL;
}

void
strata_chart_view_reveal (StrataChartView *self, double top, double height)
{
  gtk_adjustment_clamp_page (strata_chart_view_get_private (self)->scroll, top, top + height);
}

void
strata_chart_view_scroll_by (StrataChartView *self, double distance)
{
  GtkAdjustment *scroll = strata_chart_view_get_private (self)->scroll;

  gtk_adjustment_set_value (scroll, gtk_adjustment_get_value (scroll) + distance);
}
