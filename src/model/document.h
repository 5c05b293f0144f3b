/* Loads and queries a document, which is the profiles that a window shows: first the baselines, and last the run that
 * is compared with them. The queries are in the same order. These calls block. */
#pragma once

#include "model/view-spec.h"

/* Returns StrataProfile items. */
GPtrArray *strata_document_load (const StrataViewSpec *spec, StrataProgress *progress, GCancellable *cancellable,
                                 GError **error);
/* Returns a StrataQuery for each of @profiles, over all time. */
GPtrArray *strata_document_query (GPtrArray *profiles, const StrataFilters *filters, StrataSettings *settings,
                                  GCancellable *cancellable, GError **error);
