#pragma once

#include "app/page.h"

#define STRATA_TYPE_CALLERS_PAGE (strata_callers_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataCallersPage, strata_callers_page, STRATA, CALLERS_PAGE, StrataPage)

/* Serves both source and disassembly. */
#define STRATA_TYPE_LISTING_PAGE (strata_listing_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataListingPage, strata_listing_page, STRATA, LISTING_PAGE, StrataPage)

#define STRATA_TYPE_OPCODES_PAGE (strata_opcodes_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataOpcodesPage, strata_opcodes_page, STRATA, OPCODES_PAGE, StrataPage)
