#include "app/charts/lane-editor.h"

#include "chart/timeline/timeline.h"

#include <math.h>

#define EDGE_MARGIN 4
#define HEIGHT_STEP 1.5

/* A lane or a heading, by the keys that outlast the chart on screen. */
typedef struct
{
  char *key;     /* NULL for none */
  char *job_key; /* if its job can be collapsed or expanded */
  gboolean is_collapsed;
  char *neighbor_keys[2]; /* above and below; may be NULL */
} Target;

struct _StrataLaneEditor
{
  StrataChartView *view;
  GActionMap *actions;
  Target target;

  char *dragged_key; /* NULL unless a label is being dragged */
  gboolean resizes;
  StrataBox dragged_box;
  StrataBox guide;
};

static const StrataLanes *
get_lanes (StrataLaneEditor *self)
{
  return strata_chart_get_timeline (strata_chart_view_get_chart (self->view))->lanes;
}

static StrataLaneChoices *
get_choices (StrataLaneEditor *self)
{
  return strata_view_state_get_spec (strata_chart_view_get_state (self->view))->lanes;
}

static void
announce (StrataLaneEditor *self)
{
  strata_view_state_announce_lanes (strata_chart_view_get_state (self->view));
}

static gboolean
is_label (const StrataHit *hit)
{
  return hit != NULL && (hit->type == STRATA_HIT_LANE || hit->type == STRATA_HIT_PROCESS);
}

static char *
dup_key (StrataLaneEditor *self, const StrataHit *label)
{
  return label->type == STRATA_HIT_LANE
             ? strata_lanes_dup_key (get_lanes (self), strata_lanes_get (get_lanes (self), label->index))
             : strata_lanes_dup_job_key (get_lanes (self), label->index);
}

static void
target_clear (Target *target)
{
  g_free (target->key);
  g_free (target->job_key);
  g_free (target->neighbor_keys[0]);
  g_free (target->neighbor_keys[1]);
  *target = (Target){ 0 };
}

static void
find_target (StrataLaneEditor *self, const StrataHit *label)
{
  const StrataLanes *lanes = get_lanes (self);
  guint32 first = label->type == STRATA_HIT_LANE ? label->index : 0;

  while (label->type != STRATA_HIT_LANE && first + 1 < lanes->lanes->len
         && !(strata_lanes_get (lanes, first)->job == label->index && strata_lanes_get (lanes, first)->has_heading))
    first++;

  const StrataLane *lane = strata_lanes_get (lanes, first);
  guint32 end = first + 1;

  while (label->type != STRATA_HIT_LANE && end < lanes->lanes->len && strata_lanes_get (lanes, end)->job == lane->job)
    end++;
  self->target =
      (Target){ dup_key (self, label),
                lane->has_heading || lane->is_collapsed ? strata_lanes_dup_job_key (get_lanes (self), lane->job) : NULL,
                lane->is_collapsed,
                { first > 0 ? strata_lanes_dup_key (lanes, lane - 1) : NULL,
                  end < lanes->lanes->len ? strata_lanes_dup_key (lanes, strata_lanes_get (lanes, end)) : NULL } };
}

static GSimpleAction *
enable (StrataLaneEditor *self, const char *name, gboolean enabled)
{
  GSimpleAction *action = G_SIMPLE_ACTION (g_action_map_lookup_action (self->actions, name));

  g_simple_action_set_enabled (action, enabled);
  return action;
}

void
strata_lane_editor_set_target (StrataLaneEditor *self, const StrataHit *hit)
{
  const Target *target = &self->target;

  target_clear (&self->target);
  if (is_label (hit))
    find_target (self, hit);
  enable (self, "move", target->key != NULL);
  enable (self, "resize", hit != NULL && hit->type == STRATA_HIT_LANE);
  g_simple_action_set_state (
      enable (self, "pinned", target->key != NULL),
      g_variant_new_boolean (target->key != NULL
                             && strata_lane_choices_has (get_choices (self), STRATA_LANES_PINNED, target->key)));
  g_simple_action_set_state (enable (self, "collapsed", target->job_key != NULL),
                             g_variant_new_boolean (target->is_collapsed));
}

/* The actions, and clicks. */

static void
set_collapsed (StrataLaneEditor *self, const char *job_key, gboolean collapsed)
{
  strata_lane_choices_set (get_choices (self), STRATA_LANES_COLLAPSED, job_key, collapsed);
  strata_lane_choices_set (get_choices (self), STRATA_LANES_EXPANDED, job_key, !collapsed);
  announce (self);
}

static void
on_collapsed (GSimpleAction *action, GVariant *collapsed, gpointer data)
{
  StrataLaneEditor *self = data;

  g_simple_action_set_state (action, collapsed);
  set_collapsed (self, self->target.job_key, g_variant_get_boolean (collapsed));
}

static void
on_pinned (GSimpleAction *action, GVariant *pinned, gpointer data)
{
  StrataLaneEditor *self = data;

  g_simple_action_set_state (action, pinned);
  strata_lane_choices_set (get_choices (self), STRATA_LANES_PINNED, self->target.key, g_variant_get_boolean (pinned));
  announce (self);
}

static void
on_move (GSimpleAction *action, GVariant *step, gpointer data)
{
  StrataLaneEditor *self = data;
  const char *neighbor = self->target.neighbor_keys[g_variant_get_int32 (step) > 0];

  if (neighbor == NULL)
    return;
  strata_lane_choices_move (get_choices (self), self->target.key, neighbor);
  announce (self);
}

static void
scale_height (StrataLaneEditor *self, const char *key, double factor)
{
  strata_lane_choices_set_height (get_choices (self), key,
                                  llround (strata_lane_choices_get_height (get_choices (self), key) * factor));
  announce (self);
}

static void
on_resize (GSimpleAction *action, GVariant *step, gpointer data)
{
  StrataLaneEditor *self = data;

  scale_height (self, self->target.key, pow (HEIGHT_STEP, g_variant_get_int32 (step)));
}

void
strata_lane_editor_click (StrataLaneEditor *self, const StrataHit *hit)
{
  if (hit != NULL && hit->type == STRATA_HIT_LEGEND)
    {
      strata_lane_choices_set (get_choices (self), STRATA_LANES_HIDDEN, hit->id,
                               !strata_lane_choices_has (get_choices (self), STRATA_LANES_HIDDEN, hit->id));
      announce (self);
    }
  if (hit != NULL && hit->type == STRATA_HIT_FOLD)
    {
      g_autofree char *key = strata_lanes_dup_job_key (get_lanes (self), hit->index);

      set_collapsed (self, key,
                     strata_scene_find_hit (strata_chart_view_get_scene (self->view), STRATA_HIT_PROCESS, hit->index)
                         != NULL);
    }
}

/* Dragging. */

/* The label whose lower edge is at the point, or NULL. */
static const StrataHit *
find_edge (StrataLaneEditor *self, double x, double y)
{
  const StrataHit *above = strata_scene_pick (strata_chart_view_get_scene (self->view), x, y - EDGE_MARGIN - 1);

  return above != NULL && above->type == STRATA_HIT_LANE && y >= above->box.y + above->box.height - EDGE_MARGIN / 2.0
             ? above
             : NULL;
}

gboolean
strata_lane_editor_is_on_edge (StrataLaneEditor *self, double x, double y)
{
  return find_edge (self, x, y) != NULL;
}

static const StrataHit *
find_nearest_label (const StrataScene *scene, double y)
{
  const StrataHit *nearest = NULL;
  double least = INFINITY;

  for (guint i = 0; i < scene->hits->len; i++)
    {
      const StrataHit *hit = &g_array_index (scene->hits, StrataHit, i);
      double distance = fmax (fmax (hit->box.y - y, y - hit->box.y - hit->box.height), 0);

      if (is_label (hit) && hit->box.height > 0 && distance < least)
        {
          nearest = hit;
          least = distance;
        }
    }
  return nearest;
}

gboolean
strata_lane_editor_drag (StrataLaneEditor *self, const StrataDrag *drag)
{
  const StrataScene *scene = strata_chart_view_get_scene (self->view);

  if (drag->is_first)
    {
      const StrataHit *edge = find_edge (self, drag->start_x, drag->start_y);
      const StrataHit *label = edge != NULL ? edge : strata_scene_pick (scene, drag->start_x, drag->start_y);

      g_clear_pointer (&self->dragged_key, g_free);
      if (drag->pans || !is_label (label))
        return FALSE;
      self->dragged_key = dup_key (self, label);
      self->dragged_box = label->box;
      self->resizes = edge != NULL;
    }
  if (self->dragged_key == NULL)
    return FALSE;

  const StrataHit *place = find_nearest_label (scene, drag->y);
  double height = fmax (self->dragged_box.height + drag->y - drag->start_y, 1), y = self->dragged_box.y + height;

  if (!self->resizes && place != NULL)
    y = place->box.y + (place->box.y > self->dragged_box.y ? place->box.height + 2 : -2);
  self->guide = (StrataBox){ self->dragged_box.x, y - 1, scene->plot.x + scene->plot.width - self->dragged_box.x, 2 };
  if (!drag->is_last)
    return TRUE;

  g_autofree char *key = g_steal_pointer (&self->dragged_key),
                  *place_key = place != NULL ? dup_key (self, place) : NULL;

  if (self->resizes)
    scale_height (self, key, height / self->dragged_box.height);
  else if (place_key != NULL && !g_str_equal (key, place_key))
    {
      strata_lane_choices_move (get_choices (self), key, place_key);
      announce (self);
    }
  return TRUE;
}

void
strata_lane_editor_draw (StrataLaneEditor *self, GtkSnapshot *snapshot)
{
  StrataColor accent = strata_chart_view_get_scene (self->view)->palette->accent;

  if (self->dragged_key == NULL)
    return;
  strata_draw_box (snapshot, self->dragged_box, strata_color_with_alpha (accent, 0.2));
  strata_draw_box (snapshot, self->guide, accent);
}

StrataLaneEditor *
strata_lane_editor_new (StrataChartView *view, GActionMap *actions)
{
  static const GActionEntry entries[] = {
    { "pinned", NULL, NULL, "false", on_pinned },
    { "collapsed", NULL, NULL, "false", on_collapsed },
    { "move", on_move, "i" },
    { "resize", on_resize, "i" },
  };
  StrataLaneEditor *self = g_new (StrataLaneEditor, 1);

  *self = (StrataLaneEditor){ view, actions };
  g_action_map_add_action_entries (actions, entries, G_N_ELEMENTS (entries), self);
  strata_lane_editor_set_target (self, NULL);
  return self;
}

void
strata_lane_editor_free (StrataLaneEditor *self)
{
  target_clear (&self->target);
  g_free (self->dragged_key);
  g_free (self);
}
