/* Where thread time went: one stacked bar, with a legend that gives each state's time and share. */
#pragma once

#include "analysis/views/glance.h"

#include <gtk/gtk.h>

GtkWidget *strata_state_bar_new (const StrataGlance *glance);
