#include "app/charts/box-drawing.h"

#include <math.h>

graphene_rect_t
strata_box_to_rect (StrataBox box)
{
  double x = round (box.x), y = round (box.y);

  return GRAPHENE_RECT_INIT ((float) x, (float) y, (float) fmax (round (box.x + box.width) - x, 1),
                             (float) (round (box.y + box.height) - y));
}

void
strata_draw_box (GtkSnapshot *snapshot, StrataBox box, StrataColor color)
{
  graphene_rect_t rect = strata_box_to_rect (box);
  GdkRGBA rgba = { (float) strata_color_get_channel (color, 0), (float) strata_color_get_channel (color, 1),
                   (float) strata_color_get_channel (color, 2), (float) strata_color_get_channel (color, 3) };

  if (box.width > 0 && box.height > 0)
    gtk_snapshot_append_color (snapshot, &rgba, &rect);
}

void
strata_draw_outline (GtkSnapshot *snapshot, StrataBox box, StrataColor color)
{
  if (box.width <= 0 || box.height <= 0)
    return;
  box = strata_box_inset (box, -1, -1);
  strata_draw_box (snapshot, strata_box_cut_top (&box, 2), color);
  strata_draw_box (snapshot, strata_box_cut_bottom (&box, 2), color);
  strata_draw_box (snapshot, strata_box_cut_left (&box, 2), color);
  strata_draw_box (snapshot, strata_box_cut_right (&box, 2), color);
}
