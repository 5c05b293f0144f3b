#include "chart/timeline/state-plot.h"

#include "analysis/query/record-filters.h"
#include "base/units.h"
#include "chart/scene/axis.h"
#include "chart/scene/stacked-columns.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define LEFTOVER STRATA_N_STATES
#define N_LAYERS (STRATA_N_STATES + 1)
/* A sample at least this many pixels wide has its edges rounded to pixels. Narrower ones blend with their neighbors. */
#define SHARP_WIDTH 3
/* A sample at least this wide is set off from the one before by a line. */
#define DIVIDED_WIDTH 7

/* From the bottom up: working, held up, then resting. */
static const guint layer_order[] = {
  STRATA_STATE_USER,
  STRATA_STATE_SYSTEM,
  STRATA_STATE_TRAP,
  STRATA_STATE_TEXT_FAULT,
  STRATA_STATE_DATA_FAULT,
  STRATA_STATE_KERNEL_FAULT,
  STRATA_STATE_WAIT_CPU,
  STRATA_STATE_LOCK,
  STRATA_STATE_SLEEP,
  STRATA_STATE_STOPPED,
  LEFTOVER,
};

G_STATIC_ASSERT (G_N_ELEMENTS (layer_order) == N_LAYERS);
/* Each layer has a bit in a guint. */
G_STATIC_ASSERT (N_LAYERS <= 32);

struct _StrataStatePlot
{
  StrataProfile *profile;
  StrataSampleStates *states;
  guint layers;                    /* a bit for each layer that occurs in a sample that the filter keeps */
  const StrataStatePlot *compared; /* the plot of the other run, or NULL */
  gboolean is_baseline;
};

/* The number of threads in each layer, in one column of pixels. */
typedef double Column[N_LAYERS];

static void
get_layers (const StrataSampleState *sample, gint64 *layers)
{
  for (guint state = 0; state < STRATA_N_STATES; state++)
    layers[state] = sample->is_kept ? MAX (sample->states[state], 0) : 0;
  layers[LEFTOVER] = sample->is_kept ? sample->leftover : 0;
}

static const char *
get_layer_title (guint layer)
{
  return layer == LEFTOVER ? _ ("Leftover") : _ (strata_states[layer].title);
}

static StrataColor
get_layer_color (const StrataPalette *palette, guint layer)
{
  return layer == LEFTOVER ? palette->leftover : strata_palette_get_state (palette, layer);
}

static StrataStatePlot *
state_plot_new (StrataQuery *query, GCancellable *cancellable, GError **error)
{
  StrataProfile *profile = strata_query_get_profile (query);
  StrataSampleStates *states = strata_sample_states_compute (query, 0, profile->samples->len, cancellable, error);

  if (states == NULL)
    return NULL;

  StrataStatePlot *self = g_new (StrataStatePlot, 1);
  *self = (StrataStatePlot){ profile, states };
  for (guint i = 0; i < states->n_samples; i++)
    {
      gint64 layers[N_LAYERS];

      get_layers (&states->samples[i], layers);
      for (guint layer = 0; layer < N_LAYERS; layer++)
        self->layers |= (guint) (layers[layer] > 0) << layer;
    }
  return self;
}

gboolean
strata_chart_add_state_plot (StrataChart *chart, StrataStatePlot **plot, GCancellable *cancellable, GError **error)
{
  if (strata_query_get_profile (chart->query)->samples->len == 0)
    return TRUE;
  *plot = state_plot_new (chart->query, cancellable, error);
  if (*plot == NULL)
    return FALSE;
  chart->samples = (*plot)->states;
  return TRUE;
}

gboolean
strata_state_plot_new_baseline (StrataQuery *query, StrataStatePlot *own, StrataStatePlot **plot,
                                GCancellable *cancellable, GError **error)
{
  if (strata_query_get_profile (query)->samples->len == 0)
    return TRUE;
  *plot = state_plot_new (query, cancellable, error);
  if (*plot == NULL)
    return FALSE;
  (*plot)->is_baseline = TRUE;
  (*plot)->compared = own;
  if (own != NULL)
    own->compared = *plot;
  return TRUE;
}

void
strata_state_plot_free (StrataStatePlot *self)
{
  strata_sample_states_free (self->states);
  g_free (self);
}

guint32
strata_state_plot_list_activities (const StrataStatePlot *self)
{
  guint32 activities = 0;

  for (guint state = 0; state < STRATA_N_STATES; state++)
    activities |= (self->layers >> state & 1) << strata_state_to_activity (state);
  return activities;
}

gboolean
strata_state_plot_has_leftover (const StrataStatePlot *self)
{
  return (self->layers & 1U << LEFTOVER) != 0;
}

void
strata_state_plot_fill_legend (const StrataStatePlot *self, const StrataPalette *palette, StrataLegend *legend)
{
  for (guint i = 0; i < N_LAYERS; i++)
    if (self->layers & 1U << layer_order[i])
      strata_legend_add (legend, get_layer_color (palette, layer_order[i]), get_layer_title (layer_order[i]));
}

static StrataRange
get_sample_indices (const StrataProfile *profile, guint32 process)
{
  if (process == STRATA_NONE)
    return (StrataRange){ 0, profile->samples->len };

  const StrataProcess *record = strata_profile_get_process (profile, process);
  return (StrataRange){ record->first_sample, (gint64) record->first_sample + record->n_samples };
}

/* Adds a change of height at @x to @steps, whose running sums are the columns. A change inside a column counts there in
 * part. */
static void
add_step (Column *steps, double x, const gint64 *layers, double factor)
{
  gsize column = (gsize) x;
  double part = x - (double) column;

  for (guint layer = 0; layer < N_LAYERS; layer++)
    {
      steps[column][layer] += (double) layers[layer] * factor * (1 - part);
      steps[column + 1][layer] += (double) layers[layer] * factor * part;
    }
}

static Column *
sum_columns (const StrataStatePlot *self, const StrataScene *scene, guint32 process, guint n_columns, GArray *edges)
{
  Column *columns = g_new0 (Column, n_columns + 2);
  StrataRange indices = get_sample_indices (self->profile, process);

  for (gint64 i = indices.start; i < indices.end; i++)
    {
      const StrataSampleState *sample = &self->states->samples[i];
      StrataRange time = sample->time;
      gint64 layers[N_LAYERS];

      if (!sample->is_kept || time.end <= MAX (time.start, scene->time.start) || time.start >= scene->time.end)
        continue;

      double left = strata_scene_time_to_x (scene, time.start) - scene->plot.x;
      double right = strata_scene_time_to_x (scene, time.end) - scene->plot.x;
      if (right - left >= SHARP_WIDTH)
        {
          left = round (left);
          right = round (right);
        }
      /* The samples of several processes do not line up, so only those of the first get dividing lines. */
      if (right - left >= DIVIDED_WIDTH && left > 0 && left < n_columns
          && strata_profile_get_sample (self->profile, i)->process
                 == strata_profile_get_sample (self->profile, indices.start)->process)
        g_array_append_val (edges, left);
      get_layers (sample, layers);
      add_step (columns, CLAMP (left, 0, n_columns), layers, 1 / (double) (time.end - time.start));
      add_step (columns, CLAMP (right, 0, n_columns), layers, -1 / (double) (time.end - time.start));
    }
  for (guint x = 1; x < n_columns; x++)
    for (guint layer = 0; layer < N_LAYERS; layer++)
      columns[x][layer] += columns[x - 1][layer];
  return columns;
}

static double
find_most_threads (Column *columns, guint n_columns)
{
  double most = 1;

  for (guint x = 0; x < n_columns; x++)
    {
      double threads = 0;

      for (guint layer = 0; layer < N_LAYERS; layer++)
        threads += columns[x][layer];
      most = MAX (most, threads);
    }
  return most;
}

static void
draw_columns (StrataScene *scene, StrataBox box, Column *columns, guint n_columns, double most)
{
  g_autoptr (StrataStackedColumns) painter = strata_stacked_columns_new (scene, box);
  StrataColor colors[N_LAYERS];

  for (guint layer = 0; layer < N_LAYERS; layer++)
    colors[layer] = strata_scene_tint (scene, get_layer_color (scene->palette, layer));
  for (guint x = 0; x < n_columns; x++)
    {
      strata_stacked_columns_begin (painter, box.x + x, box.x + x + 1);
      for (guint i = 0; i < N_LAYERS; i++)
        strata_stacked_columns_add_part (painter, columns[x][layer_order[i]] / most, colors[layer_order[i]], NULL);
    }
}

void
strata_state_plot_draw (const StrataStatePlot *self, StrataScene *scene, StrataBox box, guint32 process,
                        double axis_width)
{
  guint n_columns = (guint) box.width;
  g_autoptr (GArray) edges = g_array_new (FALSE, FALSE, sizeof (double));
  g_autofree Column *columns = sum_columns (self, scene, process, n_columns, edges);
  double most = find_most_threads (columns, n_columns);

  if (self->compared != NULL && process == STRATA_NONE)
    {
      g_autoptr (GArray) other_edges = g_array_new (FALSE, FALSE, sizeof (double));
      g_autofree Column *others = sum_columns (self->compared, scene, process, n_columns, other_edges);

      most = fmax (most, find_most_threads (others, n_columns));
    }

  if (axis_width > 0)
    {
      /* Clocks differ a little, so the sum can be just above a whole number. That must not add a step to the scale. */
      StrataScale scale =
          strata_scale_fit (STRATA_UNIT_COUNT, 0, most * 0.98, box.height / (box.height < 66 ? 14 : 22));

      strata_axis_draw_left (scene, &scale, box, axis_width);
      most = scale.high;
    }
  draw_columns (scene, box, columns, n_columns, most);

  for (guint i = 0; i < edges->len; i++)
    strata_scene_add_box (scene, (StrataBox){ box.x + g_array_index (edges, double, i), box.y, 1, box.height },
                          strata_color_with_alpha (scene->palette->background, 0.45));
  if (!self->is_baseline)
    strata_scene_add_hit (scene, box, STRATA_HIT_SAMPLES, process);
}

guint32
strata_sample_pick (const StrataSampleStates *states, guint32 process, gint64 time)
{
  const StrataProfile *profile = strata_query_get_profile (states->query);
  guint32 busiest = STRATA_NONE;
  double most = -1;

  if (process != STRATA_NONE)
    return strata_profile_find_sample (profile, process, time);
  for (process = 0; process < profile->processes->len; process++)
    {
      guint32 index = strata_profile_find_sample (profile, process, time);
      gint64 layers[N_LAYERS];

      if (index == STRATA_NONE)
        continue;

      const StrataSampleState *sample = &states->samples[index];
      get_layers (sample, layers);
      double load = sample->is_kept
                    + ((double) layers[STRATA_STATE_USER] + (double) layers[STRATA_STATE_SYSTEM])
                          / (double) MAX (sample->time.end - sample->time.start, 1);
      if (load > most)
        {
          most = load;
          busiest = index;
        }
    }
  return busiest;
}

char *
strata_sample_summarize (const StrataSampleStates *states, guint32 index)
{
  const StrataSampleState *sample = &states->samples[index];
  g_autofree char *name = strata_sample_describe (strata_query_get_profile (states->query), index);
  g_autofree char *range = strata_format_range (sample->time);
  GString *text = g_string_new (NULL);
  gint64 layers[N_LAYERS];
  double total = 0;

  g_string_printf (text, "%s\n%s", name, range);
  get_layers (sample, layers);
  for (guint layer = 0; layer < N_LAYERS; layer++)
    total += (double) layers[layer];
  for (guint i = 0; i < N_LAYERS; i++)
    if (layers[layer_order[i]] > 0)
      {
        g_autofree char *time = strata_format_value (STRATA_UNIT_NS, layers[layer_order[i]]);
        g_autofree char *share = strata_format_share ((double) layers[layer_order[i]] / total);

        g_string_append_printf (text, "\n%s: %s (%s)", get_layer_title (layer_order[i]), time, share);
      }
  return g_string_free (text, FALSE);
}
