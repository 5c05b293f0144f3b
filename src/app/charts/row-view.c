#include "app/charts/row-view.h"

G_DEFINE_TYPE (StrataRowView, strata_row_view, STRATA_TYPE_CHART_VIEW)

guint32
strata_row_view_get_selected (StrataChartView *view)
{
  StrataViewState *state = strata_chart_view_get_state (view);
  const StrataSelection *selection = strata_view_state_get_selection (state);

  return selection != NULL && selection->table == strata_chart_view_get_chart (view)->table ? selection->row
                                                                                            : STRATA_NONE;
}

void
strata_row_view_select_row (StrataChartView *view, guint32 row)
{
  StrataTable *table = strata_chart_view_get_chart (view)->table;

  strata_view_state_select (strata_chart_view_get_state (view),
                            row < table->n_rows ? strata_selection_new_row (table, row) : NULL);
}

static void
strata_row_view_draw_overlay (StrataChartView *view, GtkSnapshot *snapshot, const StrataScene *scene)
{
  guint32 selected = strata_row_view_get_selected (view);
  double x, y;
  const StrataHit *hovered = strata_chart_view_get_pointer (view, &x, &y) ? strata_scene_pick (scene, x, y) : NULL;

  if (hovered != NULL)
    strata_draw_box (snapshot, hovered->box, scene->palette->grid);
  for (guint i = 0; i < scene->hits->len; i++)
    {
      const StrataHit *hit = &g_array_index (scene->hits, StrataHit, i);

      if (hit->type == STRATA_HIT_ROW && hit->index == selected)
        strata_draw_outline (snapshot, hit->box, scene->palette->text);
    }
}

static void
strata_row_view_select (StrataChartView *view, const StrataHit *hit, double x)
{
  strata_row_view_select_row (view, hit != NULL && hit->type == STRATA_HIT_ROW ? hit->index : STRATA_NONE);
}

static void
strata_row_view_move (StrataChartView *view, GtkDirectionType direction)
{
  guint32 from = strata_row_view_get_selected (view);
  guint32 to = from == STRATA_NONE ? 0 : direction == GTK_DIR_RIGHT || direction == GTK_DIR_DOWN ? from + 1 : from - 1;

  if (to < strata_chart_view_get_chart (view)->table->n_rows)
    strata_row_view_select_row (view, to);
}

static void
strata_row_view_class_init (StrataRowViewClass *klass)
{
  StrataChartViewClass *view_class = STRATA_CHART_VIEW_CLASS (klass);

  view_class->draw_overlay = strata_row_view_draw_overlay;
  view_class->select = strata_row_view_select;
  view_class->move = strata_row_view_move;
}

static void
strata_row_view_init (StrataRowView *self)
{
}
