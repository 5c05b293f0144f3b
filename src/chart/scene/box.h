/* Rectangles in a scene's pixels, and ways to divide them. */
#pragma once

#include <glib.h>

typedef struct
{
  double x, y, width, height;
} StrataBox;

gboolean strata_box_contains (StrataBox box, double x, double y);
StrataBox strata_box_intersect (StrataBox a, StrataBox b);
/* Each removes a strip from one side of @box, as far as there is room, and returns it. */
StrataBox strata_box_cut_top (StrataBox *box, double height);
StrataBox strata_box_cut_bottom (StrataBox *box, double height);
StrataBox strata_box_cut_left (StrataBox *box, double width);
StrataBox strata_box_cut_right (StrataBox *box, double width);
StrataBox strata_box_inset (StrataBox box, double x, double y);
