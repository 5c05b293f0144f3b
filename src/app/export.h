/* Takes what is on screen out of Strata: asks where to, and does the work in a job. */
#pragma once

#include "app/page.h"

/* Its items activate "view.export" with a target for strata_export_page(). */
GMenuModel *strata_export_menu_new (StrataPage *page);
/* @target is "table", "chart" or "lanes", a dot, and a format's id or "copy". */
void strata_export_page (StrataPage *page, const char *target);
GtkWidget *strata_export_histogram_button_new (StrataViewState *state, StrataOrder *order);
void strata_export_view (GtkWidget *owner, StrataViewState *state);
