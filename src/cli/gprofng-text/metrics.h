/* The columns that the commands “metrics” and “sort” choose, under gprofng's names and in its order. */
#pragma once

#include "analysis/table/column-key.h"
#include "profile/profile.h"

typedef enum
{
  TEXT_FIELD_METRIC,
  TEXT_FIELD_SIZE,
  TEXT_FIELD_ADDRESS,
  TEXT_FIELD_NAME,
} TextField;

/* A metric in one flavor, or a property of the rows such as their name. */
typedef struct
{
  TextField field;
  const char *id;
  const char *title;
  const char *heading;        /* the title as it stands above a column */
  const StrataMetric *metric; /* NULL unless the field is TEXT_FIELD_METRIC */
  StrataFlavor flavor;
  gboolean is_attributed; /* inclusive, but only as far as it passes through one caller or callee */
  gboolean shows_value;
  gboolean shows_percent;
} TextItem;

typedef struct
{
  const StrataProfile *profile;
  GArray *available; /* TextItem, without a flavor */
  GArray *chosen;    /* TextItem */
  TextItem sort;
  gboolean reversed;
} TextMetrics;

/* The flavors that a report shows the chosen metrics in. */
typedef enum
{
  TEXT_FLAVORS_CHOSEN,
  TEXT_FLAVORS_EXCLUSIVE,
  TEXT_FLAVORS_ATTRIBUTED,
} TextFlavors;

void text_metrics_init (TextMetrics *self, const StrataProfile *profile);
void text_metrics_clear (TextMetrics *self);
/* @spec is a list of items joined by ":". @lenient skips metrics that were not recorded, which defaults may well name.
 */
gboolean text_metrics_choose (TextMetrics *self, const char *spec, gboolean lenient, GError **error);
gboolean text_metrics_sort (TextMetrics *self, const char *spec, gboolean lenient, GError **error);
/* Returns the TextItem that a report shows: the chosen metrics of @kinds, and the name. Only TEXT_FLAVORS_CHOSEN keeps
 * the size and the address. */
GArray *text_metrics_list_shown (const TextMetrics *self, TextFlavors flavors, StrataKinds kinds);
/* Chooses which of @items, from text_metrics_list_shown(), to sort by. */
TextItem text_metrics_find_sort (const TextMetrics *self, const GArray *items);

gboolean text_item_is_time (const TextItem *self);
/* "e.%totalcpu" */
char *text_item_dup_spec (const TextItem *self);
/* "Exclusive Total CPU Time" */
char *text_item_dup_title (const TextItem *self);
/* "Exclusive", or "" for no flavor. */
const char *text_item_get_flavor_name (const TextItem *self);
