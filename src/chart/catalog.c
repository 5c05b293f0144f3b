#include "chart/catalog.h"

#include "base/choice.h"

#include <glib/gi18n-lib.h>

#define CHART_ADDRESS(name) &strata_##name##_chart,

/* strata_choice_find() expects each row to begin with its id. */
G_STATIC_ASSERT (G_STRUCT_OFFSET (StrataChartKind, id) == 0);

const StrataChartKind *const strata_chart_kinds[] = { STRATA_FOR_EACH_CHART (CHART_ADDRESS) NULL };

const StrataChartKind *
strata_chart_kind_find (const char *id, GError **error)
{
  return strata_choice_find (strata_chart_kinds, id, _ ("There is no chart “%s”. The charts are: %s."), error);
}
