#include "chart/scene/scene.h"

#include "chart/scene/labels.h"

#include <math.h>

StrataScene *
strata_scene_new (double width, double height, gboolean dark)
{
  StrataScene *self = g_atomic_rc_box_new0 (StrataScene);

  self->width = width;
  self->height = height;
  self->palette = strata_palette_get (dark, FALSE);
  self->hidden = g_array_new (FALSE, FALSE, sizeof (StrataColor));
  self->title = "";
  self->shapes = g_array_new (FALSE, FALSE, sizeof (StrataShape));
  self->hits = g_array_new (FALSE, FALSE, sizeof (StrataHit));
  self->strings = g_string_chunk_new (4096);
  self->shortened = g_array_new (FALSE, FALSE, sizeof (StrataLabel));
  self->shortened_shapes = g_array_new (FALSE, FALSE, sizeof (guint));
  return self;
}

static void
scene_clear (gpointer data)
{
  StrataScene *self = data;

  g_array_unref (self->shapes);
  g_array_unref (self->hits);
  g_array_unref (self->hidden);
  g_array_unref (self->shortened);
  g_array_unref (self->shortened_shapes);
  g_string_chunk_free (self->strings);
}

void
strata_scene_unref (StrataScene *self)
{
  g_atomic_rc_box_release_full (self, scene_clear);
}

StrataColor
strata_scene_tint (const StrataScene *self, StrataColor color)
{
  for (guint i = 0; i < self->hidden->len; i++)
    if (g_array_index (self->hidden, StrataColor, i) == color)
      return 0;
  return self->highlighted != 0 && color != self->highlighted ? strata_color_with_alpha (color, 0.12) : color;
}

static StrataShape *
add_shape (StrataScene *self, StrataShapeType type, StrataBox box, StrataColor color)
{
  StrataShape shape = { (float) box.x, (float) box.y, (float) box.width, (float) box.height, color, type };

  g_array_append_val (self->shapes, shape);
  return &g_array_index (self->shapes, StrataShape, self->shapes->len - 1);
}

void
strata_scene_add_box (StrataScene *self, StrataBox box, StrataColor color)
{
  if (box.width > 0 && box.height > 0)
    add_shape (self, STRATA_SHAPE_BOX, box, color);
}

void
strata_scene_add_arrowhead (StrataScene *self, StrataBox box, gboolean points_down, StrataColor color)
{
  if (box.width > 0 && box.height > 0)
    add_shape (self, points_down ? STRATA_SHAPE_DOWN : STRATA_SHAPE_UP, box, color);
}

void
strata_scene_add_dashes (StrataScene *self, StrataBox box, StrataColor fill)
{
  const double dash = 3, period = 7;
  StrataColor color = strata_color_with_alpha (strata_color_for_text_on (fill), 0.6);

  for (int i = 0; i * period + dash <= box.width; i++)
    strata_scene_add_box (self, (StrataBox){ round (box.x) + i * period, floor (box.y + box.height / 2), dash, 1 },
                          color);
}

void
strata_scene_add_rounded (StrataScene *self, StrataBox box, StrataColor color)
{
  if (MIN (box.width, box.height) > 2 * STRATA_CORNER_RADIUS)
    add_shape (self, STRATA_SHAPE_ROUNDED, box, color);
  else
    strata_scene_add_box (self, box, color);
}

void
strata_scene_add_text (StrataScene *self, StrataBox box, const char *text, StrataTextStyle style)
{
  g_autofree char *fitted = strata_font_fit (style.font, text, box.width, style.shorten);
  double baseline = round (box.y + box.height / 2 + strata_font_get_baseline_offset (style.font));

  if (*fitted == '\0' || box.height <= 0)
    return;

  StrataBox place = { box.x + box.width * style.anchor, baseline, style.anchor, 0 };
  StrataShape *shape = add_shape (self, STRATA_SHAPE_TEXT, place, style.color);
  shape->font = style.font;
  shape->text = g_string_chunk_insert (self->strings, fitted);
  if (strstr (fitted, STRATA_ELLIPSIS) == NULL)
    return;

  g_autofree char *whole = strata_font_dup_printable (text);
  StrataLabel label = { g_string_chunk_insert (self->strings, whole), shape->text, box.width, style.font,
                        style.shorten };
  g_array_append_val (self->shortened, label);
  g_array_append_vals (self->shortened_shapes, &(guint){ self->shapes->len - 1 }, 1);
}

void
strata_scene_tell_labels_apart (StrataScene *self)
{
  StrataLabel *labels = (StrataLabel *) self->shortened->data;

  strata_labels_tell_apart (labels, self->shortened->len, self->strings);
  for (guint i = 0; i < self->shortened->len; i++)
    g_array_index (self->shapes, StrataShape, g_array_index (self->shortened_shapes, guint, i)).text = labels[i].shown;
}

void
strata_scene_set_summary (StrataScene *self, const char *summary)
{
  self->summary = g_string_chunk_insert (self->strings, summary);
}

void
strata_scene_clip (StrataScene *self, StrataBox box)
{
  add_shape (self, STRATA_SHAPE_CLIP, box, 0);
}

void
strata_scene_unclip (StrataScene *self)
{
  add_shape (self, STRATA_SHAPE_UNCLIP, (StrataBox){ 0 }, 0);
}

void
strata_scene_add_hit (StrataScene *self, StrataBox box, StrataHitType type, guint32 index)
{
  StrataHit hit = { box, type, index };

  if (box.width > 0 && box.height > 0)
    g_array_append_val (self->hits, hit);
}

const StrataHit *
strata_scene_pick (const StrataScene *self, double x, double y)
{
  for (guint i = self->hits->len; i-- > 0;)
    if (strata_box_contains (g_array_index (self->hits, StrataHit, i).box, x, y))
      return &g_array_index (self->hits, StrataHit, i);
  return NULL;
}

const StrataHit *
strata_scene_find_hit (const StrataScene *self, StrataHitType type, guint32 index)
{
  for (guint i = 0; i < self->hits->len; i++)
    {
      const StrataHit *hit = &g_array_index (self->hits, StrataHit, i);

      if (hit->type == type && hit->index == index)
        return hit;
    }
  return NULL;
}

double
strata_scene_time_to_x (const StrataScene *self, gint64 time)
{
  double length = (double) MAX (self->time.end - self->time.start, 1);

  return self->plot.x + (double) (time - self->time.start) / length * self->plot.width;
}

gint64
strata_scene_x_to_time (const StrataScene *self, double x)
{
  double length = (double) (self->time.end - self->time.start);

  return self->time.start + llround ((x - self->plot.x) / MAX (self->plot.width, 1) * length);
}

StrataBox
strata_scene_place_range (const StrataScene *self, StrataBox row, StrataRange range, double min_width)
{
  if (range.end < self->time.start || range.start > self->time.end)
    return (StrataBox){ 0 };

  double left = strata_scene_time_to_x (self, MAX (range.start, self->time.start));
  double width = strata_scene_time_to_x (self, MIN (range.end, self->time.end)) - left;
  double missing = MAX (min_width - width, 0);
  return (StrataBox){ left - missing / 2, row.y, width + missing, row.height };
}
