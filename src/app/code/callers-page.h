/* The page that shows the callers of a call fragment above it, and its callees below. */
#pragma once

#include "app/page.h"

#define STRATA_TYPE_CALLERS_PAGE (strata_callers_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataCallersPage, strata_callers_page, STRATA, CALLERS_PAGE, StrataPage)
