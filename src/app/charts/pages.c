#include "app/charts/pages.h"

#include "analysis/catalog.h"
#include "app/charts/flame-page.h"
#include "app/charts/plot-page.h"
#include "app/charts/timeline-page.h"

#include <glib/gi18n.h>

#define SETTING(name) (1U << STRATA_SETTING_##name)

static gboolean
has_time (const StrataProfile *profile)
{
  for (guint i = 0; i < profile->events->len; i++)
    if (((const StrataEvents *) g_ptr_array_index (profile->events, i))->fields & STRATA_FIELD_BIT (STRATA_FIELD_TIME))
      return TRUE;
  return profile->samples->len > 0;
}

static gboolean
has_call_tree (const StrataProfile *profile)
{
  return strata_view_has_data (strata_view_find ("calltree", NULL), profile);
}

const StrataPageInfo strata_chart_pages[] = {
  { "timeline", strata_timeline_page_get_type, N_ ("Timeline"), STRATA_SECTION_RUN, "overview", has_time,
    SETTING (LANES) | SETTING (HIDE_DATA) | SETTING (LANE_COLOR) | SETTING (CALL_DEPTH) | SETTING (STACK_DEPTH)
        | SETTING (STACK_ALIGN) },
  { "flame", strata_flame_page_get_type, N_ ("Flame Graph"), STRATA_SECTION_CODE, "calltree", has_call_tree,
    SETTING (INLINE) | SETTING (NAMES) | SETTING (HIDE_LIBRARY) | SETTING (API_LIBRARY) | SETTING (FOLD), TRUE },
  { "io-sizes", strata_plot_page_get_type, .searchable = TRUE },
  { "io-latencies", strata_plot_page_get_type, .searchable = TRUE },
  { "heap-sizes", strata_plot_page_get_type, .searchable = TRUE },
  { "ranks", strata_plot_page_get_type, .searchable = TRUE },
  { NULL },
};
