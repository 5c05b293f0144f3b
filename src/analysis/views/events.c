/* The single events of one kind, by time. */
#include "analysis/events/event-table.h"
#include "analysis/grouping/grouping.h"
#include "analysis/views/list.h"

#include <glib/gi18n-lib.h>

static gboolean
has_events (const StrataProfile *profile)
{
  return strata_profile_has_field (profile, STRATA_ALL_KINDS, STRATA_FIELD_TIME);
}

const StrataView strata_events_view = { "events",
                                        N_ ("Events"),
                                        STRATA_SECTION_EVENTS,
                                        STRATA_ALL_KINDS,
                                        strata_events_compute_all,
                                        has_events,
                                        .settings = STRATA_SETTING_LIST (STRATA_SETTING_EVENT_KIND) };
