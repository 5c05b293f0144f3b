/* The first page: what ran, the findings, where thread time went, and how complete the data is. */
#pragma once

#include "app/page.h"

#define STRATA_TYPE_SUMMARY_PAGE (strata_summary_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataSummaryPage, strata_summary_page, STRATA, SUMMARY_PAGE, StrataPage)

/* Ends with a row whose id is NULL. */
extern const StrataPageInfo strata_summary_pages[];
