/* One titled part of the details pane: a list or a histogram. */
#pragma once

#include "analysis/details/details.h"
#include "analysis/table/order.h"
#include "model/view-state.h"

#include <gtk/gtk.h>

/* @order is that of the detail's table. */
GtkWidget *strata_details_section_new (StrataViewState *state, const StrataDetail *detail, StrataOrder *order);
/* Estimates the time that making the section takes, in units of one list row. */
guint strata_details_section_estimate_cost (const StrataDetail *detail);
