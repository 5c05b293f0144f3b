#include "chart/timeline/track-painter.h"

#include "chart/scene/stacked-columns.h"
#include "chart/timeline/timeline-legend.h"

#include <glib/gi18n-lib.h>

/* A track lower than this has no room to stack colors, so it blends them. */
#define MIN_STACKED_HEIGHT 4
#define UNMARKED_OPACITY 0.22
#define MAX_LEGEND_FUNCTIONS 24

typedef struct
{
  StrataColor color;
  const char *name;
  double weight;
} Fill;

struct _StrataTrackPainter
{
  StrataScene *scene;
  const StrataLanes *lanes;
  const StrataBins *bins;
  const StrataBins *marked;
  GHashTable *functions; /* function → Fill */
  double left;           /* of the first bin */
  double bin_width;
  double bin_length;
};

StrataTrackPainter *
strata_track_painter_new (StrataScene *scene, const StrataLanes *lanes, const StrataBins *bins,
                          const StrataBins *marked)
{
  StrataTrackPainter *self = g_new0 (StrataTrackPainter, 1);
  gint64 length = (gint64) 1 << bins->shift;

  *self = (StrataTrackPainter){ scene, lanes, bins, marked, g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  self->left = strata_scene_time_to_x (scene, bins->first_bin * length);
  self->bin_width = strata_scene_time_to_x (scene, (bins->first_bin + 1) * length) - self->left;
  self->bin_length = (double) length;
  return self;
}

void
strata_track_painter_free (StrataTrackPainter *self)
{
  g_hash_table_unref (self->functions);
  g_free (self);
}

/* Returns how to fill a function, and adds @weight to its total, which orders the legend. */
static Fill
count_function (StrataTrackPainter *self, guint32 function, double weight)
{
  Fill *fill = g_hash_table_lookup (self->functions, GUINT_TO_POINTER (function));

  if (fill == NULL)
    {
      fill = g_new0 (Fill, 1);
      fill->name =
          function != STRATA_NONE ? strata_paths_get_function_name (self->lanes->paths, function) : _ ("No Stack");
      fill->color = function != STRATA_NONE ? strata_palette_get_function (self->scene->palette, fill->name)
                                            : self->scene->palette->neutral;
      g_hash_table_insert (self->functions, GUINT_TO_POINTER (function), fill);
    }
  fill->weight += weight;
  return (Fill){ strata_scene_tint (self->scene, fill->color), fill->name };
}

static inline Fill
count_cell (StrataTrackPainter *self, StrataKind kind, const StrataCell *cell)
{
  if (self->lanes->function_kinds & STRATA_KIND_BIT (kind))
    return count_function (self, cell->key, cell->weight);
  return (Fill){ strata_scene_tint (self->scene, strata_palette_get_category (self->scene->palette, kind, cell->key)) };
}

static void
begin_bin (const StrataTrackPainter *self, StrataStackedColumns *columns, guint32 bin)
{
  strata_stacked_columns_begin (columns, self->left + bin * self->bin_width, self->left + (bin + 1) * self->bin_width);
}

/* Returns the first cell of the next bin. */
static const StrataCell *
sum_bin (const StrataCell *first, const StrataCells *cells, double *weight)
{
  const StrataCell *cell = first;

  for (*weight = 0; cell < cells->cells + cells->n_cells && cell->bin == first->bin; cell++)
    *weight += cell->weight;
  return cell;
}

static StrataColor
blend (StrataTrackPainter *self, StrataKind kind, const StrataCell *first, const StrataCell *end, double opacity)
{
  StrataColor color = 0;
  double weight = 0;

  for (const StrataCell *cell = first; cell < end; cell++)
    {
      StrataColor own = count_cell (self, kind, cell).color;

      if (own == 0)
        continue;
      weight += cell->weight;
      color = strata_color_mix (color, own, cell->weight / weight);
    }
  return color != 0
             ? strata_color_with_alpha (color, (int) (opacity * strata_color_get_channel (color, 3) * 16 + 0.5) / 16.0)
             : 0;
}

/* A bin with the weight @full fills the height, and none fills less than the part @least of it. */
static void
draw_events (StrataTrackPainter *self, const StrataCells *cells, StrataKind kind, StrataBox box, double full,
             double least)
{
  g_autoptr (StrataStackedColumns) columns = strata_stacked_columns_new (self->scene, box);
  double weight;

  for (const StrataCell *first = cells->cells, *end; first < cells->cells + cells->n_cells; first = end)
    {
      end = sum_bin (first, cells, &weight);

      double height = CLAMP (weight / full, least, 1);
      begin_bin (self, columns, first->bin);
      if (box.height < MIN_STACKED_HEIGHT)
        strata_stacked_columns_add_part (columns, 1, blend (self, kind, first, end, MAX (height, 0.3)), NULL);
      else
        for (const StrataCell *cell = first; cell < end; cell++)
          {
            Fill fill = count_cell (self, kind, cell);

            strata_stacked_columns_add_part (columns, height * cell->weight / weight, fill.color, fill.name);
          }
    }
}

/* Writes the functions to draw for @node from the top row down, and returns how many there are. */
static guint
list_calls (const StrataLanes *lanes, guint32 node, guint32 *functions)
{
  guint n = 0;

  for (; node != STRATA_ROOT_NODE && n < lanes->stack_depth; n++)
    {
      functions[n] = strata_paths_get_function (lanes->paths, node);
      node = strata_lanes_get_call (lanes, strata_paths_get_parent (lanes->paths, node));
    }
  for (guint i = 0; lanes->stack_from_root && i < n / 2; i++)
    {
      guint32 inner = functions[i];

      functions[i] = functions[n - 1 - i];
      functions[n - 1 - i] = inner;
    }
  return n;
}

/* Each bin shows the stack that took the most time in it. */
static void
draw_stacks (StrataTrackPainter *self, const StrataCells *cells, StrataBox box)
{
  guint depth = self->lanes->stack_depth;
  g_autofree guint32 *functions = g_new (guint32, depth);
  g_autoptr (StrataStackedColumns) columns = strata_stacked_columns_new (self->scene, box);
  double weight;

  for (const StrataCell *first = cells->cells, *end; first < cells->cells + cells->n_cells; first = end)
    {
      const StrataCell *heaviest = first;

      end = sum_bin (first, cells, &weight);
      for (const StrataCell *cell = first; cell < end; cell++)
        heaviest = cell->weight > heaviest->weight ? cell : heaviest;

      guint n_calls = list_calls (self->lanes, heaviest->key, functions);
      begin_bin (self, columns, first->bin);
      strata_stacked_columns_add_part (columns, (double) (depth - n_calls) / depth, 0, NULL);
      for (guint row = n_calls; row-- > 0;)
        {
          Fill fill = count_function (self, functions[row], self->bin_length);

          strata_stacked_columns_add_part (columns, 1.0 / depth, fill.color, fill.name);
        }
    }
}

static void
draw_cells (StrataTrackPainter *self, const StrataBins *bins, guint32 track, StrataBox box, guint capacity)
{
  const StrataCells *cells = strata_bins_get_track (bins, track);

  if (cells->n_cells == 0)
    return;
  if (STRATA_TRACK_IS_STACK (track))
    draw_stacks (self, cells, box);
  else
    draw_events (self, cells, STRATA_TRACK_KIND (track), box, self->bin_length * capacity,
                 strata_kinds[STRATA_TRACK_KIND (track)].least_fill);
}

void
strata_track_painter_draw (StrataTrackPainter *self, guint32 track, StrataBox box, guint capacity)
{
  GArray *shapes = self->scene->shapes;
  guint first = shapes->len;

  draw_cells (self, self->bins, track, box, capacity);
  if (self->marked == NULL)
    return;
  for (guint i = first; i < shapes->len; i++)
    {
      StrataShape *shape = &g_array_index (shapes, StrataShape, i);

      shape->color = strata_color_with_alpha (shape->color, UNMARKED_OPACITY);
    }
  draw_cells (self, self->marked, track, box, capacity);
}

void
strata_track_painter_draw_to_fit (StrataTrackPainter *self, guint32 track, StrataBox box)
{
  const StrataCells *cells = strata_bins_get_track (self->bins, track);
  double most = 0, weight;

  if (cells->n_cells == 0)
    return;
  for (const StrataCell *first = cells->cells; first < cells->cells + cells->n_cells;)
    {
      first = sum_bin (first, cells, &weight);
      most = MAX (most, weight);
    }
  draw_events (self, cells, STRATA_TRACK_KIND (track), box, most, MIN (1 / box.height, 1));
}

static int
compare_weights (gconstpointer a, gconstpointer b)
{
  const Fill *first = a, *second = b;

  if (first->weight != second->weight)
    return first->weight > second->weight ? -1 : 1;
  return strcmp (first->name, second->name);
}

void
strata_track_painter_list_functions (StrataTrackPainter *self, StrataLegend *legend)
{
  g_autoptr (GList) fills = g_list_sort (g_hash_table_get_values (self->functions), compare_weights);
  guint n = 0;

  for (const GList *link = fills; link != NULL && n < MAX_LEGEND_FUNCTIONS; link = link->next, n++)
    strata_timeline_legend_add_function (legend, ((Fill *) link->data)->color, ((Fill *) link->data)->name);
}
