/* Every page there is: one for each view, and those that the window adds. */
#pragma once

#include "app/page.h"

/* Returns a complete StrataPageInfo for each page, in the order of their sections. */
GArray *strata_page_list (void);
/* Ignores letter case. The error lists the pages there are. */
const StrataPageInfo *strata_page_list_find (const char *id, GError **error);
/* The page that shows @info, which is another one if @info has no type of its own. */
const StrataPageInfo *strata_page_get_host (const StrataPageInfo *info);
/* The page that @state is on. */
const StrataPageInfo *strata_page_list_get_current (StrataViewState *state);
/* The entry of the sidebar under which a page is found, and whether it is in the switcher's menu there. */
StrataSection strata_page_get_section (const StrataPageInfo *info, const StrataProfile *profile);
gboolean strata_page_is_rare (const StrataPageInfo *info, const StrataProfile *profile);
/* The pages of @section that have data, and @also if it belongs there, in the order of the switcher. */
GPtrArray *strata_page_list_section (StrataSection section, const StrataProfile *profile, const StrataPageInfo *also);
