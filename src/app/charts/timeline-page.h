/* The page that shows the timeline between its toolbar and the tables of its range. */
#pragma once

#include "app/page.h"

#define STRATA_TYPE_TIMELINE_PAGE (strata_timeline_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataTimelinePage, strata_timeline_page, STRATA, TIMELINE_PAGE, StrataPage)
