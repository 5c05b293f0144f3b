#include "chart/scene/paint.h"

#include <math.h>

static void
set_color (cairo_t *cr, StrataColor color)
{
  cairo_set_source_rgba (cr, strata_color_get_channel (color, 0), strata_color_get_channel (color, 1),
                         strata_color_get_channel (color, 2), strata_color_get_channel (color, 3));
}

/* Rounds a shape's box to device pixels, and keeps it at least one pixel wide and high. @pixel_scale is the number of
 * device pixels for each of the scene's, or 0 if the device has no pixels. */
static StrataBox
snap (const StrataShape *shape, double pixel_scale)
{
  if (pixel_scale == 0)
    return (StrataBox){ shape->x, shape->y, shape->width, shape->height };

  double left = round (shape->x * pixel_scale), right = round (((double) shape->x + shape->width) * pixel_scale);
  double top = round (shape->y * pixel_scale), bottom = round (((double) shape->y + shape->height) * pixel_scale);
  return (StrataBox){ left / pixel_scale, top / pixel_scale, MAX (right - left, 1) / pixel_scale,
                      MAX (bottom - top, 1) / pixel_scale };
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

/* Writes a box straight into the image. A timeline is tens of thousands of small boxes, and cairo takes ten times as
 * long for each. */
static void
fill_pixels (cairo_surface_t *image, StrataBox box, double pixel_scale, StrataColor color)
{
  guint32 alpha = color & 0xff, rest = 256 - alpha - (alpha >> 7), paint = alpha << 24;
  guint8 *pixels = cairo_image_surface_get_data (image);
  long stride = cairo_image_surface_get_stride (image);
  long left = lround (box.x * pixel_scale),
       right = MIN (lround ((box.x + box.width) * pixel_scale), cairo_image_surface_get_width (image));
  long bottom = MIN (lround ((box.y + box.height) * pixel_scale), cairo_image_surface_get_height (image));

  for (guint shift = 0; shift < 24; shift += 8)
    paint |= (color >> (shift + 8) & 0xff) * alpha / 255 << shift;
  for (long y = lround (box.y * pixel_scale); y < bottom; y++)
    {
      guint32 *row = (guint32 *) (pixels + y * stride);

      for (long x = left; x < right; x++)
        {
          guint32 pixel =
              paint + (((row[x] & 0xff00ff) * rest >> 8 & 0xff00ff) | ((row[x] >> 8 & 0xff00ff) * rest & 0xff00ff00));

          /* Rounding must not make what was opaque translucent. */
          row[x] = row[x] >> 24 == 0xff ? pixel | 0xff000000 : pixel;
        }
    }
}

/* Paints the boxes from @first up to the next shape of another type, and returns how many they are. */
static guint
paint_boxes (cairo_t *cr, const StrataShape *first, guint n_left, double pixel_scale)
{
  cairo_surface_t *image = cairo_get_target (cr);
  double left, top, right, bottom;
  guint n = 0;

  cairo_clip_extents (cr, &left, &top, &right, &bottom);
  cairo_surface_flush (image);
  for (; n < n_left && first[n].type == STRATA_SHAPE_BOX; n++)
    fill_pixels (
        image,
        strata_box_intersect (snap (&first[n], pixel_scale), (StrataBox){ left, top, right - left, bottom - top }),
        pixel_scale, first[n].color);
  cairo_surface_mark_dirty (image);
  return n;
}

static void
paint_shape (cairo_t *cr, const StrataShape *shape, double pixel_scale)
{
  StrataBox box = snap (shape, pixel_scale);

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
    case STRATA_SHAPE_UP:
    case STRATA_SHAPE_DOWN:
      cairo_move_to (cr, box.x, box.y + (shape->type == STRATA_SHAPE_UP ? box.height : 0));
      cairo_rel_line_to (cr, box.width, 0);
      cairo_rel_line_to (cr, -box.width / 2, shape->type == STRATA_SHAPE_UP ? -box.height : box.height);
      cairo_fill (cr);
      break;
    case STRATA_SHAPE_TEXT:
      strata_font_draw (shape->font, cr, shape->text, shape->x, shape->y, shape->width, pixel_scale == 1);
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
  if (cairo_status (cr) != CAIRO_STATUS_SUCCESS)
    return;

  double pixel_scale = cairo_surface_get_type (cairo_get_target (cr)) == CAIRO_SURFACE_TYPE_IMAGE ? 1 : 0, unused = 0;

  g_assert (pixel_scale == 0 || cairo_image_surface_get_format (cairo_get_target (cr)) == CAIRO_FORMAT_ARGB32);
  cairo_user_to_device_distance (cr, &pixel_scale, &unused);
  cairo_save (cr);
  if (self->is_opaque)
    {
      set_color (cr, self->palette->background);
      cairo_paint (cr);
    }
  for (guint i = 0; i < self->shapes->len;)
    {
      const StrataShape *shape = &g_array_index (self->shapes, StrataShape, i);

      if (shape->type == STRATA_SHAPE_BOX && pixel_scale > 0)
        i += paint_boxes (cr, shape, self->shapes->len - i, pixel_scale);
      else
        {
          set_color (cr, shape->color);
          paint_shape (cr, shape, pixel_scale);
          i++;
        }
    }
  cairo_restore (cr);
}
