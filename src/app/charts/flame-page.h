/* The page that shows the flame graph. */
#pragma once

#include "app/page.h"

#define STRATA_TYPE_FLAME_PAGE (strata_flame_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataFlamePage, strata_flame_page, STRATA, FLAME_PAGE, StrataPage)

gboolean strata_flame_page_has_data (const StrataProfile *profile);
