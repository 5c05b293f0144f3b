/* Draws boxes in a scene's coordinates into a GtkSnapshot, rounded to whole pixels. */
#pragma once

#include "chart/scene/scene.h"

#include <gtk/gtk.h>

graphene_rect_t strata_box_to_rect (StrataBox box);
void strata_draw_box (GtkSnapshot *snapshot, StrataBox box, StrataColor color);
void strata_draw_outline (GtkSnapshot *snapshot, StrataBox box, StrataColor color);
