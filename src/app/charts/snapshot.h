/* Draws a scene's boxes with GTK, on whole pixels. */
#pragma once

#include "chart/scene.h"

#include <gtk/gtk.h>

graphene_rect_t strata_box_to_rect (StrataBox box);
void strata_snapshot_fill (GtkSnapshot *snapshot, StrataBox box, StrataColor color);
void strata_snapshot_outline (GtkSnapshot *snapshot, StrataBox box, StrataColor color);
