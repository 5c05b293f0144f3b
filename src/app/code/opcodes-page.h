/* The page that shows the instruction mix of the whole program, or of the function that was selected last. */
#pragma once

#include "app/page.h"

#define STRATA_TYPE_OPCODES_PAGE (strata_opcodes_page_get_type ())
G_DECLARE_FINAL_TYPE (StrataOpcodesPage, strata_opcodes_page, STRATA, OPCODES_PAGE, StrataPage)
