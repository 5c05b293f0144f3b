#include "app/code/pages.h"

#include "analysis/catalog.h"
#include "app/code/callers-page.h"
#include "app/code/listing-page.h"
#include "app/code/opcodes-page.h"

const StrataPageInfo strata_code_pages[] = {
  { .view = &strata_callers_view, .get_type = strata_callers_page_get_type, .searchable = TRUE },
  { .view = &strata_callees_view },
  { .view = &strata_source_view, .get_type = strata_listing_page_get_type, .searchable = TRUE },
  { .view = &strata_disassembly_view, .get_type = strata_listing_page_get_type, .searchable = TRUE },
  { .view = &strata_opcodes_view, .get_type = strata_opcodes_page_get_type, .searchable = TRUE },
  { NULL },
};
