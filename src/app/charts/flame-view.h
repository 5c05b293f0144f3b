/* The flame graph: a click selects a frame and widens it to fill the view. */
#pragma once

#include "app/charts/row-view.h"

#define STRATA_TYPE_FLAME_VIEW (strata_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (StrataFlameView, strata_flame_view, STRATA, FLAME_VIEW, StrataRowView)

StrataChartView *strata_flame_view_new (StrataViewState *state);
void strata_flame_view_set_search (StrataFlameView *self, const char *text);
