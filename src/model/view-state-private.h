#pragma once

#include "model/history.h"
#include "model/view-state.h"

struct _StrataViewState
{
  GObject parent_instance;
  StrataViewSpec *spec; /* what the user asked for, which the queries can lag behind */
  GPtrArray *profiles;
  GPtrArray *unclipped;
  GPtrArray *queries;
  StrataFilters *applied; /* those of the queries */
  StrataHistory *filter_history;
  StrataHistory *places; /* GStrv: a page, then its subject */
  StrataSelection *selection;
  StrataJobGroup *jobs;
  StrataJob *query_job;
};

/* In view-queries.c */
void strata_view_state_init_queries (StrataViewState *self, GPtrArray *queries);
void strata_view_state_clear_queries (StrataViewState *self);
