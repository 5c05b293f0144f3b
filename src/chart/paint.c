#include "chart/image.h"

#include <math.h>

static void
set_color (cairo_t *cr, StrataColor color)
{
  cairo_set_source_rgba (cr, strata_color_get_channel (color, 0), strata_color_get_channel (color, 1),
                         strata_color_get_channel (color, 2), strata_color_get_channel (color, 3));
}

/* @grid is the device's pixels to one of the scene's, or 0 if it has none. A box never vanishes between pixels. */
static StrataBox
snap (const StrataShape *shape, double grid)
{
  if (grid == 0)
    return (StrataBox){ shape->x, shape->y, shape->width, shape->height };

  double left = round (shape->x * grid), right = round (((double) shape->x + shape->width) * grid);
  double top = round (shape->y * grid), bottom = round (((double) shape->y + shape->height) * grid);
  return (StrataBox){ left / grid, top / grid, MAX (right - left, 1) / grid, MAX (bottom - top, 1) / grid };
}

static void
trace_rounded (cairo_t *cr, StrataBox box)
{
  StrataBox centers = strata_box_inset (box, STRATA_CORNER_RADIUS, STRATA_CORNER_RADIUS);

  cairo_new_sub_path (cr);
  for (int corner = 0; corner < 4; corner++)
    cairo_arc (cr, centers.x + (corner == 0 || corner == 3 ? centers.width : 0),
               centers.y + (corner < 2 ? centers.height : 0), STRATA_CORNER_RADIUS, corner * G_PI_2,
               (corner + 1) * G_PI_2);
  cairo_close_path (cr);
}

static void
paint_shape (cairo_t *cr, const StrataShape *shape, double grid)
{
  StrataBox box = snap (shape, grid);

  switch ((StrataShapeType) shape->type)
    {
    case STRATA_SHAPE_BOX:
      cairo_rectangle (cr, box.x, box.y, box.width, box.height);
      cairo_fill (cr);
      break;
    case STRATA_SHAPE_ROUNDED:
      trace_rounded (cr, box);
      cairo_fill (cr);
      break;
    case STRATA_SHAPE_LINE:
      cairo_move_to (cr, shape->x, shape->y);
      cairo_rel_line_to (cr, shape->width, shape->height);
      cairo_stroke (cr);
      break;
    case STRATA_SHAPE_TEXT:
      strata_font_draw (shape->font, cr, shape->text, shape->x, shape->y, shape->width, grid == 1);
      break;
    case STRATA_SHAPE_CLIP:
      cairo_save (cr);
      cairo_rectangle (cr, box.x, box.y, box.width, box.height);
      cairo_clip (cr);
      break;
    case STRATA_SHAPE_UNCLIP:
      cairo_restore (cr);
      break;
    }
}

void
strata_scene_paint (const StrataScene *self, cairo_t *cr)
{
  double grid = cairo_surface_get_type (cairo_get_target (cr)) == CAIRO_SURFACE_TYPE_IMAGE ? 1 : 0, unused = 0;

  cairo_user_to_device_distance (cr, &grid, &unused);
  cairo_save (cr);
  cairo_set_line_width (cr, 1);
  if (self->is_opaque)
    {
      set_color (cr, self->palette->background);
      cairo_paint (cr);
    }
  for (guint i = 0; i < self->shapes->len; i++)
    {
      const StrataShape *shape = &g_array_index (self->shapes, StrataShape, i);

      set_color (cr, shape->color);
      paint_shape (cr, shape, grid);
    }
  cairo_restore (cr);
}
