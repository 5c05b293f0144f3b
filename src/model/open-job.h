/* A job that loads what a view spec names, and prepares its queries. */
#pragma once

#include "model/view-state.h"

typedef struct _StrataOpening StrataOpening;

/* A spec whose one path is a saved view opens that. With @profiles, which may be NULL, nothing is loaded again. */
StrataOpening *strata_opening_new (const StrataViewSpec *spec, GPtrArray *profiles);
StrataOpening *strata_opening_ref (StrataOpening *self);
void strata_opening_unref (StrataOpening *self);
double strata_opening_get_fraction (StrataOpening *self);

/* For when the job has succeeded. */
StrataViewState *strata_opening_create_state (StrataOpening *self);
/* Why the filter had to be dropped, or NULL. */
const char *strata_opening_get_complaint (StrataOpening *self);

/* Its input is a reference to a StrataOpening, and so is its result. */
extern const StrataWork strata_open_work;
