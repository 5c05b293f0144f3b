/* A row of tabs, one for each of some views, with a menu for those that are rare or do not fit. Emits "switched" with
 * the StrataPageInfo that the user chose. */
#pragma once

#include "app/page.h"

G_DECLARE_FINAL_TYPE (StrataSwitcher, strata_switcher, STRATA, SWITCHER, GtkWidget)

/* @name is its accessible name. */
StrataSwitcher *strata_switcher_new (const char *name);
/* @pages are StrataPageInfo, of which the first @n_tabs may get a tab. With a @prefix, such as "Group By", the menu is
 * labelled with that and the current page. */
void strata_switcher_set_pages (StrataSwitcher *self, GPtrArray *pages, guint n_tabs, const char *prefix,
                                const StrataPageInfo *current);
