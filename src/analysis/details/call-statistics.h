/* How large and how slow the calls of a query were. A call counts in full at the moment when it ends. */
#pragma once

#include "analysis/table/property-table.h"

/* Adds the smallest, largest and commonest size of the reads and of the writes. */
gboolean strata_property_table_add_sizes (StrataPropertyTable *properties, StrataQuery *query,
                                          GCancellable *cancellable, GError **error);
/* Adds the exact median, 99th percentile and longest duration, by nearest rank, of the events of @kind. */
gboolean strata_property_table_add_latencies (StrataPropertyTable *properties, StrataQuery *query, StrataKind kind,
                                              GCancellable *cancellable, GError **error);
