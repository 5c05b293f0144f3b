#include "chart/scene/box.h"

#include <math.h>

gboolean
strata_box_contains (StrataBox box, double x, double y)
{
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

StrataBox
strata_box_intersect (StrataBox a, StrataBox b)
{
  double x = MAX (a.x, b.x), y = MAX (a.y, b.y);

  return (StrataBox){ x, y, fmax (fmin (a.x + a.width, b.x + b.width) - x, 0),
                      fmax (fmin (a.y + a.height, b.y + b.height) - y, 0) };
}

StrataBox
strata_box_cut_top (StrataBox *box, double height)
{
  StrataBox strip = { box->x, box->y, box->width, MIN (height, box->height) };

  box->y += strip.height;
  box->height -= strip.height;
  return strip;
}

StrataBox
strata_box_cut_bottom (StrataBox *box, double height)
{
  height = MIN (height, box->height);
  box->height -= height;
  return (StrataBox){ box->x, box->y + box->height, box->width, height };
}

StrataBox
strata_box_cut_left (StrataBox *box, double width)
{
  StrataBox strip = { box->x, box->y, MIN (width, box->width), box->height };

  box->x += strip.width;
  box->width -= strip.width;
  return strip;
}

StrataBox
strata_box_cut_right (StrataBox *box, double width)
{
  width = MIN (width, box->width);
  box->width -= width;
  return (StrataBox){ box->x + box->width, box->y, width, box->height };
}

StrataBox
strata_box_inset (StrataBox box, double x, double y)
{
  return (StrataBox){ box.x + x, box.y + y, MAX (box.width - 2 * x, 0), MAX (box.height - 2 * y, 0) };
}
