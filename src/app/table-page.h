/* The default page of a view, which shows only its table. */
#pragma once

#include "app/page.h"

#define STRATA_TYPE_TABLE_PAGE (strata_table_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataTablePage, strata_table_page, STRATA, TABLE_PAGE, StrataPage)
