/* The columns that the commands “metrics” and “sort” choose, under gprofng's names and in its order. */
#pragma once

#include "profile/profile.h"

typedef enum
{
  TEXT_FIELD_METRIC,
  TEXT_FIELD_SIZE,
  TEXT_FIELD_ADDRESS,
  TEXT_FIELD_NAME,
} TextField;

typedef struct
{
  TextField field;
  const char *id;
  const char *title;
  const char *heading; /* the title as it stands above a column */
  const StrataMetric *metric;
  char flavor; /* 'e', 'i' or 'a'; 0 unless it is a metric */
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

void text_metrics_init (TextMetrics *self, const StrataProfile *profile);
void text_metrics_clear (TextMetrics *self);
/* @lenient passes over metrics that were not recorded, as a list of defaults must. */
gboolean text_metrics_choose (TextMetrics *self, const char *spec, gboolean lenient, GError **error);
gboolean text_metrics_sort (TextMetrics *self, const char *spec, gboolean lenient, GError **error);
/* The chosen metrics of @kinds, each once with @flavor, and the name. With no @flavor, all as they were chosen. */
GArray *text_metrics_project (const TextMetrics *self, char flavor, StrataKinds kinds);
/* Which of @items, a projection, to sort by. */
TextItem text_metrics_find_sort (const TextMetrics *self, const GArray *items);

gboolean text_item_is_time (const TextItem *self);
/* "e.%totalcpu" */
char *text_item_dup_spec (const TextItem *self);
/* "Exclusive Total CPU Time" */
char *text_item_dup_title (const TextItem *self);
/* "Exclusive", or "" for no flavor. */
const char *text_item_get_flavor_name (const TextItem *self);
