/* The tables under the lanes, which follow the time that is picked there. */
#pragma once

#include "app/page.h"

/* The current tab is the inner page of @page. */
GtkWidget *strata_range_tabs_new (StrataPage *page);
