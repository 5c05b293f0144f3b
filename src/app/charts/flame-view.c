#include "app/charts/flame-view.h"

#include "chart/figures/flame-tree.h"

#include <glib/gi18n.h>
#include <math.h>

/* Names are compared on the main thread, so a deeper zoom is not carried over to a new tree. */
#define MAX_NAMES_COMPARED 20000

struct _StrataFlameView
{
  StrataRowView parent_instance;
  StrataChart *chart; /* the chart that the row "zoomed" belongs to */
  guint32 zoomed;
  char *search;
  double zoom_steps; /* a touchpad's fractions of a step, until they add up to one */
};

G_DEFINE_FINAL_TYPE (StrataFlameView, strata_flame_view, STRATA_TYPE_ROW_VIEW)

static const StrataFlameTree *
get_tree (StrataChartView *view)
{
  return strata_chart_view_get_chart (view)->data;
}

static void
zoom_to (StrataChartView *view, guint32 row)
{
  StrataFlameView *self = STRATA_FLAME_VIEW (view);

  if (self->chart != strata_chart_view_get_chart (view))
    return;
  self->zoomed = MIN (row, get_tree (view)->root);
  strata_chart_view_update (view);
}

static guint32
find_child (const StrataChart *chart, guint32 parent, const char *name, guint *n_compared)
{
  const StrataFlameTree *tree = chart->data;

  for (guint32 at = tree->first_child[parent]; at < tree->first_child[parent + 1] && ++*n_compared < MAX_NAMES_COMPARED;
       at++)
    {
      g_autofree char *candidate = strata_table_dup_name (chart->table, tree->children[at]);

      if (g_str_equal (candidate, name))
        return tree->children[at];
    }
  return STRATA_NONE;
}

/* The deepest row of @chart that lies on the path which was zoomed to. */
static guint32
find_zoomed_row_in (const StrataFlameView *self, const StrataChart *chart)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint32 found = chart->table->n_rows;
  guint n_compared = 0;

  if (self->chart == NULL)
    return found;
  for (guint32 row = self->zoomed; row < self->chart->table->n_rows;
       row = strata_flame_tree_get_parent (self->chart, row))
    g_array_append_val (path, row);
  for (guint i = path->len; i-- > 0;)
    {
      g_autofree char *name = strata_table_dup_name (self->chart->table, g_array_index (path, guint32, i));
      guint32 child = find_child (chart, found, name, &n_compared);

      if (child == STRATA_NONE)
        break;
      found = child;
    }
  return found;
}

static void
on_loaded (StrataFlameView *self, StrataChart *chart)
{
  if (chart == NULL || chart->empty != NULL)
    return;
  self->zoomed = find_zoomed_row_in (self, chart);
  g_clear_pointer (&self->chart, strata_chart_unref);
  self->chart = strata_chart_ref (chart);
}

static void
strata_flame_view_fill_viewport (StrataChartView *view, const StrataChart *chart, StrataViewport *viewport)
{
  viewport->zoomed_row = STRATA_FLAME_VIEW (view)->zoomed + 1;
  viewport->search = STRATA_FLAME_VIEW (view)->search;
}

/* A function that was selected on another page is outlined wherever it stands. */
static void
strata_flame_view_draw_overlay (StrataChartView *view, GtkSnapshot *snapshot, const StrataScene *scene)
{
  const StrataSelection *selection = strata_view_state_get_selection (strata_chart_view_get_state (view));
  const StrataTable *table = strata_chart_view_get_chart (view)->table;

  STRATA_CHART_VIEW_CLASS (strata_flame_view_parent_class)->draw_overlay (view, snapshot, scene);
  for (guint i = 0; selection != NULL && selection->table != NULL && selection->table != table && i < scene->hits->len;
       i++)
    {
      const StrataHit *hit = &g_array_index (scene->hits, StrataHit, i);
      g_autofree char *name = hit->box.width >= 3 ? strata_table_dup_name (table, hit->index) : NULL;

      if (g_strcmp0 (name, selection->title) == 0)
        strata_draw_outline (snapshot, hit->box, scene->palette->text);
    }
}

static void
strata_flame_view_click (StrataChartView *view, const StrataHit *hit)
{
  if (hit != NULL)
    zoom_to (view, hit->index);
}

/* The first row from the zoomed one towards @target that is narrower, or @target if none is. */
static guint32
narrow_towards (StrataChartView *view, guint32 target)
{
  const StrataFlameTree *tree = get_tree (view);
  guint32 zoomed = STRATA_FLAME_VIEW (view)->zoomed, found = target;

  for (guint32 row = target; row != STRATA_NONE && row != zoomed;
       row = strata_flame_tree_get_parent (strata_chart_view_get_chart (view), row))
    if (tree->weights[row] < tree->weights[zoomed] * 0.95)
      found = row;
  return tree->depths[found] > tree->depths[zoomed] ? found : zoomed;
}

static guint32
find_zoom_target (StrataChartView *view)
{
  const StrataFlameTree *tree = get_tree (view);
  double x, y;
  const StrataHit *hit = strata_chart_view_get_pointer (view, &x, &y)
                             ? strata_scene_pick (strata_chart_view_get_scene (view), x, y)
                             : NULL;
  guint32 row = hit != NULL ? hit->index : strata_row_view_get_selected (view);

  if (row != STRATA_NONE && tree->depths[row] > tree->depths[STRATA_FLAME_VIEW (view)->zoomed])
    return row;
  for (row = STRATA_FLAME_VIEW (view)->zoomed; tree->first_child[row] < tree->first_child[row + 1];)
    row = tree->children[tree->first_child[row]];
  return row;
}

static void
strata_flame_view_zoom (StrataChartView *view, double steps)
{
  StrataFlameView *self = STRATA_FLAME_VIEW (view);
  const StrataFlameTree *tree = get_tree (view);
  guint32 row = self->zoomed;

  self->zoom_steps += steps;
  if (fabs (self->zoom_steps) < 1 || self->chart != strata_chart_view_get_chart (view))
    return;
  if (self->zoom_steps > 0)
    row = narrow_towards (view, find_zoom_target (view));
  else
    while (row != tree->root && tree->weights[row] * 0.95 <= tree->weights[self->zoomed])
      row = strata_flame_tree_get_parent (self->chart, row);
  self->zoom_steps = 0;
  zoom_to (view, row);
}

static void
strata_flame_view_fit (StrataChartView *view, gboolean selection)
{
  zoom_to (view, selection ? strata_row_view_get_selected (view) : STRATA_NONE);
}

static guint32
find_neighbour (StrataChartView *view, guint32 row, GtkDirectionType direction)
{
  const StrataFlameTree *tree = get_tree (view);
  guint32 parent = strata_flame_tree_get_parent (strata_chart_view_get_chart (view), row);

  if (direction == GTK_DIR_UP)
    return parent;
  if (direction == GTK_DIR_DOWN || parent == STRATA_NONE)
    return tree->first_child[row] < tree->first_child[row + 1] ? tree->children[tree->first_child[row]] : STRATA_NONE;
  for (guint32 at = tree->first_child[parent]; at + 1 < tree->first_child[parent + 1]; at++)
    if (tree->children[direction == GTK_DIR_RIGHT ? at : at + 1] == row)
      return tree->children[direction == GTK_DIR_RIGHT ? at + 1 : at];
  return STRATA_NONE;
}

static void
strata_flame_view_move (StrataChartView *view, GtkDirectionType direction)
{
  const StrataFlameTree *tree = get_tree (view);
  guint32 zoomed = STRATA_FLAME_VIEW (view)->zoomed;
  guint32 row = find_neighbour (view, MIN (strata_row_view_get_selected (view), tree->root), direction);

  if (row >= tree->root || STRATA_FLAME_VIEW (view)->chart != strata_chart_view_get_chart (view))
    return;
  strata_row_view_select_row (view, row);
  strata_chart_view_reveal (view, tree->depths[row] * STRATA_FLAME_ROW_HEIGHT, STRATA_FLAME_ROW_HEIGHT);
  /* A row beside the zoomed one, or beside a caller of it, would be out of sight. */
  if (tree->depths[row] <= tree->depths[zoomed])
    zoom_to (view, row);
}

static void
strata_flame_view_pan (StrataChartView *view, double steps)
{
  StrataFlameView *self = STRATA_FLAME_VIEW (view);

  if (fabs (steps) < 1 || self->chart != strata_chart_view_get_chart (view) || self->zoomed == get_tree (view)->root)
    return;

  guint32 row = find_neighbour (view, self->zoomed, steps > 0 ? GTK_DIR_RIGHT : GTK_DIR_LEFT);
  if (row != STRATA_NONE)
    zoom_to (view, row);
}

static void
strata_flame_view_finalize (GObject *object)
{
  StrataFlameView *self = STRATA_FLAME_VIEW (object);

  g_clear_pointer (&self->chart, strata_chart_unref);
  g_free (self->search);
  G_OBJECT_CLASS (strata_flame_view_parent_class)->finalize (object);
}

static void
strata_flame_view_class_init (StrataFlameViewClass *klass)
{
  StrataChartViewClass *view_class = STRATA_CHART_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = strata_flame_view_finalize;
  view_class->fill_viewport = strata_flame_view_fill_viewport;
  view_class->draw_overlay = strata_flame_view_draw_overlay;
  view_class->click = strata_flame_view_click;
  view_class->zoom = strata_flame_view_zoom;
  view_class->pan = strata_flame_view_pan;
  view_class->move = strata_flame_view_move;
  view_class->fit = strata_flame_view_fit;
}

static void
strata_flame_view_init (StrataFlameView *self)
{
  gtk_widget_set_vexpand (GTK_WIDGET (self), TRUE);
  g_signal_connect (self, "loaded", G_CALLBACK (on_loaded), NULL);
}

StrataChartView *
strata_flame_view_new (StrataViewState *state)
{
  return strata_chart_view_new (STRATA_TYPE_FLAME_VIEW, state, _ ("Flame graph of the call stacks"));
}

void
strata_flame_view_set_search (StrataFlameView *self, const char *text)
{
  g_free (self->search);
  self->search = g_strdup (text);
  strata_chart_view_update (STRATA_CHART_VIEW (self));
}
