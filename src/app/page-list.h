/* Every page there is: one for each view, and those that the window adds. */
#pragma once

#include "app/page.h"

/* Returns a complete StrataPageInfo for each page, in the order of the sidebar. */
GArray *strata_page_list (void);
/* Ignores letter case. The error lists the pages there are. */
const StrataPageInfo *strata_page_list_find (const char *id, GError **error);
gboolean strata_page_has_data (const StrataPageInfo *info, const StrataProfile *profile);
/* Whether the page's View Options offer @setting. */
gboolean strata_page_has_setting (const StrataPageInfo *info, StrataSetting setting);
