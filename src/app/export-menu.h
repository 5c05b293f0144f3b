/* What can be exported, as menus made from the tables of formats. */
#pragma once

#include "app/page.h"

/* Stands in for a format's id to mean the clipboard. */
#define STRATA_EXPORT_COPY "copy"

/* Its items activate "view.export" with a target for strata_export_page(). */
GMenuModel *strata_export_menu_new (StrataPage *page);
/* An item for each image format, which activates @action with "@part.FORMAT". */
GMenuModel *strata_export_chart_menu_new (const char *action, const char *part);
/* Whether the chart of @table is a histogram, rather than a bar for each row. */
gboolean strata_export_is_histogram (const StrataTable *table);
