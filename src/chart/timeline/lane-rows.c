#include "chart/timeline/lane-rows.h"

#include "analysis/waits/job-names.h"
#include "chart/scene/axis.h"
#include "chart/timeline/estimate-marks.h"
#include "chart/timeline/marked-bins.h"
#include "chart/timeline/span-labels.h"
#include "chart/timeline/track-painter.h"
#include "chart/timeline/wake-arrows.h"
#include "profile/labels.h"

#include <math.h>

#define HEADING_HEIGHT 26
#define LANE_GAP 5
#define TRACK_GAP 1
#define INDENT 14
#define JOBS_HEIGHT 15
/* Pinned lanes that would take more than this share of the room scroll like the others. */
#define MOST_PINNED_SHARE 0.6
#define LABEL_HEIGHT 14
/* When there are few lanes they grow to use the room, up to these factors. */
#define MAX_STRETCH 2
#define MAX_FIGURE_STRETCH 8
/* Rows that must shrink below this factor lose their headings and gaps, and all get the same height. */
#define MIN_STRETCH 0.55

typedef struct
{
  double top, height; /* of the lane itself; a heading is above it */
  gboolean has_heading;
} Row;

struct _StrataLaneRows
{
  const StrataLanes *lanes;
  const StrataStatePlot *state_plot;
  StrataBinCache *cache;
  StrataMarkedBins *marked_bins;
  Row *rows;
  guint n_rows;
  gboolean fits_all;
  double height;
};

static double
get_track_height (const StrataLanes *lanes, StrataKinds kinds, guint track)
{
  if (!(kinds & STRATA_KIND_BIT (STRATA_TRACK_KIND (track))))
    return 0;
  if (STRATA_TRACK_IS_STACK (track))
    return lanes->stack_depth * (lanes->stack_depth <= 16 ? 13 : 4);
  g_assert (strata_kinds[STRATA_TRACK_KIND (track)].track_height > 0);
  return strata_kinds[STRATA_TRACK_KIND (track)].track_height;
}

static double
sum_track_heights (const StrataLanes *lanes, StrataKinds kinds)
{
  double height = 0;

  for (guint track = 0; track < STRATA_TRACKS_PER_LANE; track++)
    height += get_track_height (lanes, kinds, track);
  return height;
}

static double
get_jobs_height (const StrataLane *lane)
{
  return lane->type == STRATA_LANE_PACKED ? JOBS_HEIGHT : 0;
}

StrataLaneRows *
strata_lane_rows_new (const StrataLanes *lanes, const StrataLaneChoices *choices, const StrataStatePlot *state_plot,
                      StrataRange time)
{
  StrataLaneRows *self = g_new0 (StrataLaneRows, 1);
  guint n_rows = lanes->lanes->len;

  *self = (StrataLaneRows){ lanes,
                            state_plot,
                            strata_bin_cache_new (lanes, time),
                            strata_marked_bins_new (lanes, time),
                            g_new (Row, n_rows + 1),
                            n_rows,
                            .fits_all = choices->fits_all };

  for (guint i = 0; i < n_rows; i++)
    {
      const StrataLane *lane = strata_lanes_get (lanes, i);
      Row *row = &self->rows[i];
      g_autofree char *key = g_hash_table_size (choices->heights) > 0 ? strata_lanes_dup_key (lanes, lane) : NULL;
      double factor = key != NULL ? strata_lane_choices_get_height (choices, key) / 100.0 : 1;

      row->has_heading = lane->has_heading && (i == 0 || !lane[-1].has_heading || lane[-1].job != lane->job);
      row->top = self->height + (row->has_heading ? HEADING_HEIGHT : 0);
      row->height =
          round (fmax (sum_track_heights (lanes, lane->kinds), 16) * factor) + get_jobs_height (lane) + LANE_GAP;
      self->height = row->top + row->height;
    }
  return self;
}

void
strata_lane_rows_free (StrataLaneRows *self)
{
  strata_marked_bins_free (self->marked_bins);
  strata_bin_cache_free (self->cache);
  g_free (self->rows);
  g_free (self);
}

double
strata_lane_rows_get_height (const StrataLaneRows *self)
{
  return self->height;
}

double
strata_lane_rows_measure_labels (const StrataLaneRows *self)
{
  const StrataProfile *profile = strata_query_get_profile (self->lanes->query);
  double width = 0;

  /* Measures a sample of the lanes. It includes the last one, whose number is the longest. */
  for (gint64 i = (gint64) self->n_rows - 1; i >= 0; i -= self->n_rows / 64 + 1)
    {
      const StrataLane *lane = strata_lanes_get (self->lanes, i);
      g_autofree char *label = strata_lanes_dup_label (self->lanes, lane);

      width = fmax (width, strata_font_measure (STRATA_FONT_SMALL, label) + (lane->has_heading ? INDENT : 0));
      if (lane->has_heading || lane->is_collapsed)
        width = fmax (
            width,
            INDENT + strata_font_measure (STRATA_FONT_HEADING, strata_profile_get_process_label (profile, lane->job)));
    }
  return ceil (width) + 2 * STRATA_TICK_GAP;
}

static double
get_pinned_height (const StrataLaneRows *self)
{
  guint n = self->lanes->n_pinned;

  return n > 0 ? self->rows[n - 1].top + self->rows[n - 1].height : 0;
}

StrataBox
strata_lane_rows_find (const StrataLaneRows *self, guint32 lane)
{
  return (StrataBox){ 0, self->rows[lane].top - get_pinned_height (self), 0, self->rows[lane].height };
}

static StrataBox
cut_label (const StrataScene *scene, StrataBox *row)
{
  StrataBox label = strata_box_cut_left (row, scene->plot.x - row->x);

  row->width = scene->plot.width;
  return label;
}

/* Names a job, after the arrow that collapses or expands it. */
static void
draw_job_label (const StrataLaneRows *self, StrataScene *scene, StrataBox box, guint32 job, gboolean is_collapsed)
{
  const int size = 4;
  StrataBox arrow = strata_box_cut_left (&box, scene->is_opaque ? 0 : INDENT);
  double middle = round (arrow.y + arrow.height / 2);

  for (int i = 0; i < size && !scene->is_opaque; i++)
    strata_scene_add_box (scene,
                          is_collapsed ? (StrataBox){ arrow.x + 3 + i, middle - size + i, 1, 2 * (size - i) }
                                       : (StrataBox){ arrow.x + 1 + i, middle - 2 + i, 2 * (size - i), 1 },
                          scene->palette->text);
  strata_scene_add_hit (scene, strata_box_inset (arrow, -2, 0), STRATA_HIT_FOLD, job);
  strata_box_cut_right (&box, STRATA_TICK_GAP);
  strata_scene_add_text (scene, box,
                         strata_profile_get_process_label (strata_query_get_profile (self->lanes->query), job),
                         (StrataTextStyle){ STRATA_FONT_HEADING, scene->palette->text, 0, STRATA_SHORTEN_MIDDLE });
}

static void
draw_label (const StrataLaneRows *self, StrataScene *scene, StrataBox box, guint32 index)
{
  const StrataLane *lane = strata_lanes_get (self->lanes, index);
  g_autofree char *label = strata_lanes_dup_label (self->lanes, lane);

  if (lane->is_collapsed)
    {
      draw_job_label (self, scene, box, lane->job, TRUE);
      return;
    }
  strata_box_cut_left (&box, lane->has_heading ? INDENT : 0);
  strata_box_cut_right (&box, STRATA_TICK_GAP);
  strata_scene_add_text (scene, box, label,
                         (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->text, 0, STRATA_SHORTEN_MIDDLE });
}

/* A bar for each job of a packed lane, with its program and its file. */
static void
draw_jobs (const StrataLaneRows *self, StrataScene *scene, StrataBox box, const StrataLane *lane)
{
  StrataProfile *profile = strata_query_get_profile (self->lanes->query);
  double right = -1;

  for (guint i = 0; i < lane->n_packed; i++)
    {
      const StrataPackedJob *job = &g_array_index (self->lanes->packed, StrataPackedJob, lane->first_packed + i);
      StrataBox bar = strata_scene_place_range (scene, box, job->time, 1);
      const char *name = strata_profile_get_process (profile, job->job)->name;

      if (bar.width == 0 || bar.x + bar.width < right + 1)
        continue;

      StrataColor color = strata_palette_get_function (scene->palette, name != NULL ? name : "");

      right = bar.x + bar.width;
      strata_scene_add_hit (scene, bar, STRATA_HIT_JOB, job->job);
      strata_box_cut_right (&bar, bar.width >= 3);
      strata_box_cut_bottom (&bar, TRACK_GAP);
      strata_scene_add_rounded (scene, bar, color);
      if (name != NULL && bar.height >= 11 && bar.width >= 20)
        {
          g_autofree char *text = g_strjoin (" ", name, strata_get_job_files (profile)[job->job], NULL);

          strata_scene_add_text (scene, strata_box_inset (bar, 3, 0), text,
                                 (StrataTextStyle){ STRATA_FONT_SMALL, strata_color_for_text_on (color) });
        }
    }
}

static void
draw_heading (const StrataLaneRows *self, StrataScene *scene, StrataBox box, guint32 process)
{
  strata_scene_add_box (scene, (StrataBox){ box.x, box.y, scene->plot.x + scene->plot.width - box.x, 1 },
                        scene->palette->grid);
  box = strata_box_inset (box, 0, 4);

  StrataBox label = cut_label (scene, &box);
  strata_scene_add_hit (scene, label, STRATA_HIT_PROCESS, process);
  draw_job_label (self, scene, label, process, FALSE);
  if (self->state_plot != NULL)
    strata_state_plot_draw (self->state_plot, scene, box, process, 0);
  if (strata_lanes_get_path (self->lanes) != NULL)
    strata_scene_add_box (scene, box, strata_color_with_alpha (scene->palette->background, 0.75));
}

static void
draw_tracks (const StrataLaneRows *self, StrataScene *scene, StrataTrackPainter *painter, StrataBox box, guint32 index,
             const StrataLane *lane)
{
  double stretch = box.height / sum_track_heights (self->lanes, lane->kinds), top = box.y;
  gboolean is_tall = box.height >= 12;

  strata_scene_add_box (scene, box, scene->palette->shade);
  for (guint32 track = STRATA_TRACK (index, 0, FALSE); track < STRATA_TRACK (index + 1, 0, FALSE); track++)
    {
      double height = get_track_height (self->lanes, lane->kinds, track) * stretch;
      StrataBox area = { box.x, top, box.width, height };

      if (height == 0)
        continue;
      if (is_tall)
        area = (StrataBox){ box.x, round (top), box.width, round (top + height) - round (top) };
      strata_scene_add_hit (scene, area, STRATA_HIT_TRACK, track);
      strata_box_cut_top (&area, is_tall && top > box.y && !STRATA_TRACK_IS_STACK (track) ? TRACK_GAP : 0);
      strata_track_painter_draw (painter, track, area, lane->capacity);
      top += height;
    }
}

/* The number of rows that end at or above @y. */
static guint
count_rows_above (const StrataLaneRows *self, double y)
{
  guint low = 0, high = self->n_rows;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (self->rows[middle].top + self->rows[middle].height <= y)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* A part of the rows on the screen: the pinned ones, or those that scroll. */
typedef struct
{
  guint first, end;
  StrataBox box;
  double origin; /* the y that the very first row would have */
  double stretch;
} Part;

static StrataBox
place_row (const StrataLaneRows *self, const Part *part, guint32 lane)
{
  return (StrataBox){ part->box.x, round (part->origin + self->rows[lane].top * part->stretch), part->box.width,
                      round (self->rows[lane].height * part->stretch - LANE_GAP * fmin (part->stretch, 1)) };
}

/* Returns whether it marked any span as estimated. */
static gboolean
draw_rows (const StrataLaneRows *self, StrataScene *scene, StrataTrackPainter *painter, const StrataBins *bins,
           const Part *part, GCancellable *cancellable)
{
  StrataBox box = part->box;
  guint first_hit = scene->hits->len;

  strata_scene_clip (scene, box);
  for (guint32 i = bins->first_lane; i < bins->first_lane + bins->n_lanes; i++)
    {
      const StrataLane *lane = strata_lanes_get (self->lanes, i);
      double heading = round (HEADING_HEIGHT * part->stretch);
      StrataBox area = place_row (self, part, i);
      StrataBox label = cut_label (scene, &area);

      if (self->rows[i].has_heading)
        draw_heading (self, scene, (StrataBox){ box.x, area.y - heading, box.width, heading }, lane->job);
      strata_scene_add_hit (scene, label, STRATA_HIT_LANE, i);
      draw_label (self, scene, strata_box_cut_top (&label, self->lanes->stack_depth > 0 ? 40 : label.height), i);
      draw_jobs (self, scene, strata_box_cut_top (&area, round (get_jobs_height (lane) * fmin (part->stretch, 1))),
                 lane);
      draw_tracks (self, scene, painter, area, i, lane);
    }

  gboolean has_marks = strata_estimate_marks_draw (scene, self->lanes, bins->first_lane, bins->n_lanes, cancellable);

  strata_span_labels_draw (scene, self->lanes, bins->first_lane, bins->n_lanes, cancellable);
  strata_scene_unclip (scene);
  for (guint i = first_hit; i < scene->hits->len; i++)
    g_array_index (scene->hits, StrataHit, i).box =
        strata_box_intersect (g_array_index (scene->hits, StrataHit, i).box, box);
  return has_marks;
}

static void
draw_squeezed (const StrataLaneRows *self, StrataScene *scene, StrataTrackPainter *painter, guint lanes_per_row)
{
  StrataBox box = scene->scrolled;
  guint n_rows = (self->n_rows + lanes_per_row - 1) / lanes_per_row;
  double height = box.height / n_rows, next_label_y = box.y;

  for (guint row = 0; row < n_rows; row++)
    {
      StrataBox area = { box.x, box.y + row * height, box.width, height - (height >= 6) };
      StrataBox label = cut_label (scene, &area);
      StrataLane sum = { 0 };

      for (guint32 i = row * lanes_per_row; i < MIN ((row + 1) * lanes_per_row, self->n_rows); i++)
        {
          sum.kinds |= strata_lanes_get (self->lanes, i)->kinds;
          sum.capacity += strata_lanes_get (self->lanes, i)->capacity;
        }
      if (area.y >= next_label_y)
        {
          draw_label (self, scene, label, row * lanes_per_row);
          next_label_y = area.y + LABEL_HEIGHT * (height >= LABEL_HEIGHT / 2.0 ? 0.9 : 2);
        }
      strata_scene_add_hit (scene, label, STRATA_HIT_LANE, row * lanes_per_row);
      draw_tracks (self, scene, painter, area, row * lanes_per_row, &sum);
    }
}

static void
draw_arrows (const StrataLaneRows *self, StrataScene *scene, const StrataWait *wait, const Part *pinned,
             const Part *rest, guint lanes_per_row)
{
  if (wait == NULL && strata_lanes_get_path (self->lanes) == NULL)
    return;

  StrataBox box = scene->scrolled;
  guint n_packed = (self->n_rows + lanes_per_row - 1) / lanes_per_row;
  g_autofree double *middles = g_new (double, self->n_rows);
  for (guint i = 0; i < self->n_rows; i++)
    {
      StrataKinds kinds = strata_lanes_get (self->lanes, i)->kinds;
      double share = get_track_height (self->lanes, kinds, STRATA_TRACK (0, g_bit_nth_lsf (kinds, -1), FALSE))
                     / sum_track_heights (self->lanes, kinds) / 2;
      guint packed = i / lanes_per_row;
      StrataBox row = place_row (self, i < pinned->end ? pinned : rest, i);

      strata_box_cut_top (&row, get_jobs_height (strata_lanes_get (self->lanes, i)) * fmin (rest->stretch, 1));
      middles[i] =
          rest->stretch < MIN_STRETCH ? box.y + (packed + share) * box.height / n_packed : row.y + share * row.height;
      /* A lane that has scrolled away under the pinned ones must not seem to be one of them. */
      if (pinned->end > 0 && i >= pinned->end && middles[i] < box.y)
        middles[i] = NAN;
    }
  strata_scene_clip (scene, (StrataBox){ box.x, pinned->box.y, box.width, pinned->box.height + box.height });
  strata_wake_arrows_draw (scene, self->lanes, middles, wait);
  strata_scene_unclip (scene);
}

/* A filter that tests a path has left nothing else to fade. */
static const char *
get_marked (const StrataLaneRows *self, const StrataViewport *viewport)
{
  const StrataCriticalPath *path = strata_lanes_get_path (self->lanes);

  if (viewport->marked != NULL && !viewport->is_figure)
    return viewport->marked;
  return path != NULL && strata_query_get_tested_path (self->lanes->query) == NULL ? STRATA_CRITICAL_PATH_FILTER : NULL;
}

/* Returns whether it marked any span as estimated. */
static gboolean
draw_part (const StrataLaneRows *self, const StrataViewport *viewport, StrataScene *scene, const Part *part,
           guint lanes_per_row, StrataLegend *legend, GCancellable *cancellable)
{
  guint first = MAX (count_rows_above (self, (part->box.y - part->origin) / part->stretch), part->first);
  guint end =
      MIN (count_rows_above (self, (part->box.y + part->box.height - part->origin) / part->stretch) + 1, part->end);
  g_autoptr (StrataBins) bins =
      first < end ? strata_bins_compute (self->lanes, viewport->is_figure || lanes_per_row > 1 ? NULL : self->cache,
                                         first, end - first, lanes_per_row, scene->time, scene->plot.width, cancellable)
                  : NULL;

  if (bins == NULL)
    return FALSE;

  const char *expression = get_marked (self, viewport);
  g_autoptr (StrataBins) marked =
      expression != NULL ? strata_marked_bins_compute (self->marked_bins, expression, bins, scene, cancellable) : NULL;
  g_autoptr (StrataTrackPainter) painter = strata_track_painter_new (scene, self->lanes, bins, marked);
  gboolean has_marks = FALSE;

  if (part->stretch < MIN_STRETCH)
    draw_squeezed (self, scene, painter, lanes_per_row);
  else
    has_marks = draw_rows (self, scene, painter, bins, part, cancellable);
  strata_track_painter_list_functions (painter, legend);
  return has_marks;
}

gboolean
strata_lane_rows_draw (const StrataLaneRows *self, const StrataViewport *viewport, StrataScene *scene, StrataBox box,
                       StrataLegend *legend, GCancellable *cancellable)
{
  if (self->n_rows == 0 || box.height < 1)
    return FALSE;

  double stretch = viewport->is_figure ? fmin (box.height / self->height, MAX_FIGURE_STRETCH)
                                       : CLAMP (box.height / self->height, self->fits_all ? 0 : 1, MAX_STRETCH);
  guint lanes_per_row = stretch < MIN_STRETCH ? (guint) ceil (2 * self->n_rows / box.height) : 1;
  gboolean holds_pinned =
      self->height * stretch > box.height + 1 && get_pinned_height (self) <= box.height * MOST_PINNED_SHARE;
  double top = box.y;
  Part pinned = { 0, holds_pinned ? self->lanes->n_pinned : 0,
                  strata_box_cut_top (&box, holds_pinned ? get_pinned_height (self) : 0), top, stretch };

  scene->scrolled = box;
  scene->content_height = self->height * stretch - pinned.box.height;
  scene->scroll = round (CLAMP (viewport->scroll, 0, fmax (scene->content_height - box.height, 0)));

  Part rest = { pinned.end, self->n_rows, box, top - scene->scroll, stretch };
  gboolean has_marks = draw_part (self, viewport, scene, &pinned, lanes_per_row, legend, cancellable);

  has_marks |= draw_part (self, viewport, scene, &rest, lanes_per_row, legend, cancellable);
  if (self->lanes->n_pinned > 0 && stretch >= MIN_STRETCH && (holds_pinned || scene->scroll == 0))
    strata_scene_add_box (scene,
                          (StrataBox){ box.x, round (top + get_pinned_height (self) * stretch) - 3, box.width, 1 },
                          scene->palette->rule);
  draw_arrows (self, scene, viewport->wait, &pinned, &rest, lanes_per_row);
  return has_marks;
}
