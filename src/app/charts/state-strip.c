#include "app/charts/state-strip.h"

#include "app/charts/time-chart.h"
#include "chart/catalog.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEIGHT 58

#define HANDLE_MARGIN 5

#define STRATA_TYPE_STATE_STRIP (strata_state_strip_get_type ())
G_DECLARE_FINAL_TYPE (StrataStateStrip, strata_state_strip, STRATA, STATE_STRIP, StrataChartView)

struct _StrataStateStrip
{
  StrataChartView parent_instance;
  StrataQuery *query;
  gboolean is_dragging;
  StrataRange dragged;
};

G_DEFINE_FINAL_TYPE (StrataStateStrip, strata_state_strip, STRATA_TYPE_CHART_VIEW)

/* The time range that is in force, within the run. */
static StrataRange
get_range (StrataChartView *view)
{
  StrataRange range = strata_view_state_get_filters (strata_chart_view_get_state (view))->range;
  StrataRange all = strata_chart_view_get_scene (view)->time;

  return (StrataRange){ CLAMP (range.start, all.start, all.end), CLAMP (range.end, all.start, all.end) };
}

static gboolean
has_range (StrataChartView *view)
{
  return strata_filters_has_range (strata_view_state_get_filters (strata_chart_view_get_state (view)));
}

static gboolean
is_on_handle (StrataChartView *view, gint64 edge, double x)
{
  return has_range (view)
         && fabs (strata_scene_time_to_x (strata_chart_view_get_scene (view), edge) - x) <= HANDLE_MARGIN;
}

static void
draw_range (GtkSnapshot *snapshot, const StrataScene *scene, StrataRange range)
{
  StrataBox rest = scene->plot, inside = strata_scene_place_range (scene, scene->plot, range, 1);
  StrataColor dimming = strata_color_with_alpha (scene->palette->background, 0.68);

  strata_draw_box (snapshot, strata_box_cut_left (&rest, inside.x - rest.x), dimming);
  strata_box_cut_left (&rest, inside.width);
  strata_draw_box (snapshot, rest, dimming);
  strata_draw_outline (snapshot, strata_box_inset (inside, inside.width > 2 ? 1 : 0, 1), scene->palette->accent);
  for (int side = 0; side < 2; side++)
    strata_draw_box (snapshot,
                     (StrataBox){ inside.x + side * (inside.width - 2) - 2, inside.y + inside.height * 0.25, 6,
                                  inside.height * 0.5 },
                     scene->palette->accent);
}

static void
strata_state_strip_draw_overlay (StrataChartView *view, GtkSnapshot *snapshot, const StrataScene *scene)
{
  StrataStateStrip *self = STRATA_STATE_STRIP (view);
  StrataViewState *state = strata_chart_view_get_state (view);
  const StrataSelection *selection = strata_view_state_get_selection (state);

  if (self->is_dragging || has_range (view))
    draw_range (snapshot, scene, self->is_dragging ? self->dragged : get_range (view));
  if (selection != NULL && strata_selection_has_range (selection))
    strata_time_chart_draw_range (snapshot, scene, selection->range, 0.3);
}

static void
strata_state_strip_hover (StrataChartView *view, const StrataHit *hit, double x)
{
  gboolean on_handle = is_on_handle (view, get_range (view).start, x) || is_on_handle (view, get_range (view).end, x);

  gtk_widget_set_cursor_from_name (GTK_WIDGET (view), on_handle ? "ew-resize" : "text");
  strata_time_chart_describe_sample (view, strata_time_chart_pick_sample (view, hit, x));
}

static void
strata_state_strip_select (StrataChartView *view, const StrataHit *hit, double x)
{
  strata_time_chart_select_sample (view, strata_time_chart_pick_sample (view, hit, x));
}

static StrataRange
get_dragged_range (StrataChartView *view, const StrataDrag *drag)
{
  const StrataScene *scene = strata_chart_view_get_scene (view);
  StrataRange range = get_range (view);
  gint64 anchor = is_on_handle (view, range.start, drag->start_x) ? range.end : range.start;
  gint64 pointer = strata_time_chart_get_range (scene, drag->x, drag->x).start;

  if (drag->pans)
    {
      gint64 shift = strata_scene_x_to_time (scene, drag->x) - strata_scene_x_to_time (scene, drag->start_x);

      shift = CLAMP (shift, scene->time.start - range.start, scene->time.end - range.end);
      return (StrataRange){ range.start + shift, range.end + shift };
    }
  if (is_on_handle (view, range.start, drag->start_x) || is_on_handle (view, range.end, drag->start_x))
    return (StrataRange){ MIN (anchor, pointer), MAX (anchor, pointer) };
  return strata_time_chart_get_range (scene, drag->start_x, drag->x);
}

static void
strata_state_strip_drag (StrataChartView *view, const StrataDrag *drag)
{
  StrataStateStrip *self = STRATA_STATE_STRIP (view);
  StrataRange all = strata_chart_view_get_scene (view)->time;

  self->dragged = get_dragged_range (view, drag);
  self->is_dragging = !drag->is_last;

  gboolean is_all = self->dragged.start <= all.start && self->dragged.end >= all.end;
  if (drag->is_last && self->dragged.end > self->dragged.start && (!is_all || has_range (view)))
    strata_view_state_set_range (strata_chart_view_get_state (view), is_all ? STRATA_ALL_TIME : self->dragged);
}

static void
strata_state_strip_move (StrataChartView *view, GtkDirectionType direction)
{
  strata_time_chart_step_sample (view, direction == GTK_DIR_RIGHT || direction == GTK_DIR_DOWN);
}

static void
reload (StrataStateStrip *self)
{
  StrataChartView *view = STRATA_CHART_VIEW (self);
  StrataQuery *query = strata_view_state_get_unclipped_query (strata_chart_view_get_state (view));

  if (query == self->query || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  g_clear_pointer (&self->query, strata_query_unref);
  self->query = strata_query_ref (query);
  strata_chart_view_load (view, &strata_states_chart, &(StrataChartSource){ &query, 1 });
}

static void
strata_state_strip_finalize (GObject *object)
{
  g_clear_pointer (&STRATA_STATE_STRIP (object)->query, strata_query_unref);
  G_OBJECT_CLASS (strata_state_strip_parent_class)->finalize (object);
}

static void
strata_state_strip_class_init (StrataStateStripClass *klass)
{
  StrataChartViewClass *view_class = STRATA_CHART_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = strata_state_strip_finalize;
  view_class->draw_overlay = strata_state_strip_draw_overlay;
  view_class->hover = strata_state_strip_hover;
  view_class->select = strata_state_strip_select;
  view_class->drag = strata_state_strip_drag;
  view_class->move = strata_state_strip_move;
}

static void
strata_state_strip_init (StrataStateStrip *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "strip");
}

GtkWidget *
strata_state_strip_new (StrataViewState *state)
{

  GtkWidget *self = strata_chart_view_new (STRATA_TYPE_STATE_STRIP, state, _ ("Thread states over the whole run"));

  gtk_widget_set_size_request (self, -1, HEIGHT);
  g_signal_connect_object (state, "filters-changed", G_CALLBACK (gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
  g_signal_connect_after (self, "map", G_CALLBACK (reload), NULL);
  g_signal_connect_object (state, "changed", G_CALLBACK (reload), self, G_CONNECT_SWAPPED);

  return self;
}
