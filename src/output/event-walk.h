/* Goes through single events, for the formats that write each of them. */
#pragma once

#include "analysis/events/event-text.h"
#include "output/profile-export.h"

/* The event's stack is in the query's view mode. */
typedef void (*StrataEventFunc) (const StrataEvent *event, gpointer data);

/* Calls @func for the events of @kind that have a time, in recording order, until a write to @stream fails. A filter
 * that tests a path cuts them to it. Returns FALSE if cancelled. */
gboolean strata_profile_export_walk_events (const StrataProfileExport *self, StrataKind kind, FILE *stream,
                                            StrataEventFunc func, gpointer data, GError **error);
