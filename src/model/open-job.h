/* A job that loads what a view spec names, and prepares its queries. */
#pragma once

#include "model/view-state.h"

typedef struct _StrataOpenRequest StrataOpenRequest;

/* If the only path of @spec is a saved view, that view is opened. If @profiles is not NULL, they are used and nothing
 * is loaded. */
StrataOpenRequest *strata_open_request_new (const StrataViewSpec *spec, GPtrArray *profiles);
StrataOpenRequest *strata_open_request_ref (StrataOpenRequest *self);
void strata_open_request_unref (StrataOpenRequest *self);
/* Of one run and one baseline, makes the older one the baseline. Call it before the job starts. */
void strata_open_request_order_by_age (StrataOpenRequest *self);
double strata_open_request_get_fraction (StrataOpenRequest *self);

/* Call these two only after the job has succeeded. */
StrataViewState *strata_open_request_create_state (StrataOpenRequest *self);
/* Why the filter had to be dropped, or NULL. */
const char *strata_open_request_get_filter_error (StrataOpenRequest *self);

/* The input of this work is a reference to a StrataOpenRequest, and so is its result. */
extern const StrataWork strata_open_work;
