/* All the kinds of chart. To add one, define strata_NAME_chart in a new source, and give it a row here. */
#pragma once

#include "chart/layout/chart.h"

/* The help lists them in this order. */
/* clang-format off */
#define STRATA_FOR_EACH_CHART(CHART) \
  CHART (timeline) \
  CHART (threads) \
  CHART (states) \
  CHART (flame) \
  CHART (bars) \
  CHART (sizes) \
  CHART (heap) \
  CHART (spread)
/* clang-format on */

#define STRATA_DECLARE_CHART(name) extern const StrataChartKind strata_##name##_chart;
STRATA_FOR_EACH_CHART (STRATA_DECLARE_CHART)

/* NULL-terminated. */
extern const StrataChartKind *const strata_chart_kinds[];

/* Ignores letter case. The error lists the kinds there are. */
const StrataChartKind *strata_chart_kind_find (const char *id, GError **error);
