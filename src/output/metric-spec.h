/* Reads metrics as users name them: a column's id ("i.totalcpu"), a metric's id ("totalcpu"), or an item in gprofng's
 * syntax ("ei.%totalcpu"). Letter case does not matter. */
#pragma once

#include "output/report.h"

/* gprofng's flavors: exclusive, inclusive, attributed and data. */
#define STRATA_FLAVOR_LETTERS "eiad"

/* What one of those letters stands for. Strata has nothing like "d", so that is STRATA_FLAVOR_NONE. */
typedef struct
{
  StrataFlavor flavor;
  gboolean is_attributed; /* the part of an inclusive value that passes through one caller or callee */
} StrataItemFlavor;

/* The names that stand for several metrics. */
typedef enum
{
  STRATA_ITEM_GROUP_NONE,
  STRATA_ITEM_GROUP_ALL,      /* "all" or "any" */
  STRATA_ITEM_GROUP_DEFAULT,  /* "default" */
  STRATA_ITEM_GROUP_COUNTERS, /* "hwc" */
} StrataItemGroup;

/* An item has flavors, then visibilities, then a name. Without visibilities, all of the text is the name. */
typedef struct
{
  const char *name; /* points into the parsed text */
  StrataItemGroup group;
  StrataShow show;    /* "." and "+" ask for the value, as does a bare name, and "%" for the percentage */
  gboolean is_hidden; /* "!" */
  StrataItemFlavor flavors[sizeof STRATA_FLAVOR_LETTERS - 1]; /* in the order given, without repeats */
  guint n_flavors;
} StrataMetricItem;

/* Any text is an item, so this cannot fail. */
StrataMetricItem strata_metric_item_parse (const char *text);

/* Returns the StrataShownColumn for the table's attributes, and then for a list of items joined by ":" or ",". */
GArray *strata_metric_spec_parse (const StrataTable *table, const char *spec, GError **error);
/* Returns the column that fits one item best. */
const StrataColumn *strata_metric_spec_find (const StrataTable *table, const char *item, GError **error);
/* Sets @order to sort by "name" or a metric. A leading "-" reverses: names rise by default, and metrics fall. */
gboolean strata_metric_spec_sort (const StrataTable *table, const char *item, StrataOrderSpec *order, GError **error);
