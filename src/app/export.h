/* Exports what is on screen: asks for the destination, and does the work in a job. */
#pragma once

#include "app/page.h"

/* @target is "table", "chart", "lanes" or "recording", a dot, and a format's id or "copy". */
void strata_export_page (StrataPage *page, const char *target);
GtkWidget *strata_export_histogram_button_new (StrataViewState *state, StrataOrder *order);
void strata_export_view (GtkWidget *owner, StrataViewState *state);
