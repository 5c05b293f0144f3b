#include "chart/timeline/estimate-marks.h"

#include "chart/timeline/lane-events.h"

/* From farther away, the error of an edge is too small to see. This also bounds the events that must be read. */
#define MOST_NS_PER_PIXEL 1e6
#define MIN_SPAN_WIDTH 12
#define MIN_TRACK_HEIGHT 6
#define MARGIN 2

typedef struct
{
  guint32 lane;
  StrataActivity activity;
  StrataRange time;
} Mark;

typedef struct
{
  gint64 least_length;
  GMutex lock;
  GArray *marks;
} Search;

gboolean
strata_lanes_have_estimates (const StrataLanes *lanes)
{
  const StrataEvents *events = lanes->events[STRATA_KIND_CLOCK];

  if (lanes->grouping != STRATA_LANES_BY_THREAD || events == NULL
      || !(events->fields & STRATA_FIELD_BIT (STRATA_FIELD_ESTIMATED)))
    return FALSE;
  for (guint i = 0; i < events->chunks->len; i++)
    if (((const StrataChunk *) events->chunks->pdata[i])->columns[STRATA_FIELD_ESTIMATED].max > 0)
      return TRUE;
  return FALSE;
}

static void
find_marks (const StrataLaneBatch *self, gpointer data)
{
  Search *search = data;
  const gint64 *estimated = strata_batch_get_field (self->batch, STRATA_FIELD_ESTIMATED);
  const gint64 *activities = strata_batch_get_field (self->batch, STRATA_FIELD_CATEGORY);

  for (guint i = 0; i < self->batch->n_events; i++)
    if (estimated[i] != 0 && self->lanes[i] != STRATA_NONE && self->ends[i] - self->starts[i] >= search->least_length
        && !strata_activity_is_on_cpu (activities[i]) && activities[i] != STRATA_ACTIVITY_WAIT_CPU)
      {
        G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&search->lock);
        Mark mark = { self->lanes[i], activities[i], { self->starts[i], self->ends[i] } };

        g_array_append_val (search->marks, mark);
      }
}

/* The cores find marks in any order, but a saved figure must be the same each time. */
static int
compare_marks (gconstpointer a, gconstpointer b)
{
  const Mark *first = a, *second = b;

  if (first->lane != second->lane)
    return first->lane < second->lane ? -1 : 1;
  return (first->time.start > second->time.start) - (first->time.start < second->time.start);
}

/* The colors of functions are all about as light as the neutral one. */
static StrataColor
get_fill (const StrataLanes *lanes, const StrataPalette *palette, const Mark *mark)
{
  return lanes->function_kinds & STRATA_CLOCK_KINDS
             ? palette->neutral
             : strata_palette_get_category (palette, STRATA_KIND_CLOCK, mark->activity);
}

gboolean
strata_estimate_marks_draw (StrataScene *scene, const StrataLanes *lanes, guint32 first_lane, guint32 n_lanes,
                            GCancellable *cancellable)
{
  double ns_per_pixel = (double) (scene->time.end - scene->time.start) / MAX (scene->plot.width, 1);

  if (ns_per_pixel > MOST_NS_PER_PIXEL || !strata_lanes_have_estimates (lanes))
    return FALSE;

  g_autoptr (GArray) marks = g_array_new (FALSE, FALSE, sizeof (Mark));
  Search search = { (gint64) (MIN_SPAN_WIDTH * ns_per_pixel), .marks = marks };
  guint n_shapes = scene->shapes->len;

  g_mutex_init (&search.lock);
  strata_lanes_scan_long (lanes, STRATA_KIND_CLOCK, first_lane, n_lanes, scene->time, search.least_length, find_marks,
                          &search, cancellable);
  g_mutex_clear (&search.lock);
  g_array_sort (marks, compare_marks);
  for (guint i = 0; i < marks->len; i++)
    {
      const Mark *mark = &g_array_index (marks, Mark, i);
      const StrataHit *track =
          strata_scene_find_hit (scene, STRATA_HIT_TRACK, STRATA_TRACK (mark->lane, STRATA_KIND_CLOCK, FALSE));

      if (track != NULL && track->box.height >= MIN_TRACK_HEIGHT)
        strata_scene_add_dashes (
            scene, strata_box_inset (strata_scene_place_range (scene, track->box, mark->time, 0), MARGIN, 0),
            get_fill (lanes, scene->palette, mark));
    }
  return scene->shapes->len > n_shapes;
}
