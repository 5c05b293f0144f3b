/* A listing, and the values of one metric to show beside it. Its rows are those of the run's own listing, also when
 * the table is a comparison. */
#pragma once

#include "analysis/code/listing.h"

typedef struct
{
  StrataTable *table;
  const StrataListing *listing;
  guint n_rows;
  guint *table_rows;  /* for each row of the listing */
  GPtrArray *metrics; /* the exclusive StrataColumn of each metric that can be chosen */
  guint metric;
  GPtrArray *columns; /* all StrataColumn of the chosen metric */
  guint8 *hot;
} StrataAnnotations;

/* @metric is the id of the exclusive column to choose. If it is NULL or absent, one that has values is chosen. */
StrataAnnotations *strata_annotations_new (StrataTable *table, const char *metric);
void strata_annotations_free (StrataAnnotations *self);
/* Returns a title such as "CPU Time". */
char *strata_annotations_dup_metric_title (const StrataAnnotations *self, guint metric);
/* Returns "Self" or "Total", or in a comparison a title such as "Change". */
char *strata_annotations_dup_column_title (const StrataColumn *column);
/* Returns "" for a value of 0. */
char *strata_annotations_format_cell (const StrataAnnotations *self, const StrataColumn *column, guint row);
/* The next hot row after (@step 1) or before (-1) @row, going round at the ends; G_MAXUINT if there is none. */
guint strata_annotations_find_hot_row (const StrataAnnotations *self, guint row, int step);
