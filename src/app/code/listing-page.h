/* The page that shows a listing of source or of disassembly, with its toolbar. */
#pragma once

#include "app/page.h"

#define STRATA_TYPE_LISTING_PAGE (strata_listing_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataListingPage, strata_listing_page, STRATA, LISTING_PAGE, StrataPage)
