/* A small bar that shows a part of a whole, in its CSS colour. */
#pragma once

#include <gtk/gtk.h>

#define STRATA_TYPE_SHARE_BAR (strata_share_bar_get_type ())
G_DECLARE_FINAL_TYPE (StrataShareBar, strata_share_bar, STRATA, SHARE_BAR, GtkWidget)

GtkWidget *strata_share_bar_new (void);
/* NAN draws nothing, not even the track. */
void strata_share_bar_set_share (StrataShareBar *self, double share);
