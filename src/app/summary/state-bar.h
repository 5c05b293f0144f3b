/* Where thread time went: one stacked bar, with a legend that gives each state's time and share. */
#pragma once

#include "analysis/details/run-summary.h"

#include <gtk/gtk.h>

GtkWidget *strata_state_bar_new (const StrataRunSummary *summary);
