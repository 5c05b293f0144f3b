#include "app/charts/pages.h"

#include "analysis/catalog.h"
#include "app/charts/flame-page.h"
#include "app/charts/plot-page.h"
#include "app/charts/timeline-page.h"

#include <glib/gi18n.h>

static gboolean
has_time (const StrataProfile *profile)
{
  for (guint i = 0; i < profile->events->len; i++)
    if (((const StrataEvents *) g_ptr_array_index (profile->events, i))->fields & STRATA_FIELD_BIT (STRATA_FIELD_TIME))
      return TRUE;
  return profile->samples->len > 0;
}

const StrataPageInfo strata_chart_pages[] = {
  { "timeline", strata_timeline_page_get_type, N_ ("Timeline"), STRATA_SECTION_TIMELINE, &strata_overview_view,
    has_time,
    STRATA_SETTING_LIST (STRATA_SETTING_PACK_LANES, STRATA_SETTING_HIDE_DATA, STRATA_SETTING_LANE_COLOR,
                         STRATA_SETTING_STACK_DEPTH, STRATA_SETTING_STACK_ALIGN),
    TRUE },
  { .view = &strata_overview_view },
  { "flame", strata_flame_page_get_type, N_ ("Flame Graph"), STRATA_SECTION_CODE, &strata_calltree_view,
    strata_flame_page_has_data,
    STRATA_SETTING_LIST (STRATA_SETTING_INLINE, STRATA_SETTING_NAMES, STRATA_SETTING_HIDE_LIBRARY,
                         STRATA_SETTING_API_LIBRARY, STRATA_SETTING_FOLD),
    TRUE },
  { .view = &strata_io_sizes_view, .get_type = strata_plot_page_get_type, .searchable = TRUE },
  { .view = &strata_io_latencies_view, .get_type = strata_plot_page_get_type, .searchable = TRUE },
  { .view = &strata_heap_sizes_view, .get_type = strata_plot_page_get_type, .searchable = TRUE },
  { .view = &strata_ranks_view, .get_type = strata_plot_page_get_type, .searchable = TRUE },
  { NULL },
};
