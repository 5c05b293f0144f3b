/* A table prepared for the screen: sorted, searched, and with the same rows expanded as in the table that it
 * replaces. */
#pragma once

#include "analysis/table/order.h"
#include "model/job.h"
#include "model/selection.h"
#include "model/view-spec.h"

#define STRATA_NO_ROW (G_MAXUINT - 1)

typedef struct
{
  StrataOrder *order;
  const StrataColumn *sort; /* NULL if it is not sorted by a column */
  guint8 *expanded;         /* for each row; NULL if the table is flat */
  guint8 *shown_by_default; /* for each column: it is shown unless the user says otherwise */
  guint8 *empty;            /* for each column */
  guint *column_order;      /* the indexes of the columns, from left to right */
  guint selected;           /* the row that stands for the selection, or STRATA_NO_ROW */
  gboolean searched;
  gboolean has_total;
} StrataSortedTable;

StrataSortedTable *strata_sorted_table_ref (StrataSortedTable *self);
void strata_sorted_table_unref (StrataSortedTable *self);
/* Whether the column number @index is shown. */
gboolean strata_sorted_table_shows_column (const StrataSortedTable *self, const StrataTableLayout *layout, guint index);
/* Whether @column shows values, percentages or both. The sort column shows both, unless the user chose otherwise for
 * it. */
StrataNumbers strata_sorted_table_get_numbers (const StrataSortedTable *self, const StrataTableLayout *layout,
                                               const StrataColumn *column);
/* Opens the costliest child of @row, then its costliest, and so on while they hold @least_share of the total, for at
 * most @most_levels. Returns the last row reached. */
guint strata_sorted_table_open_hot_path (StrataSortedTable *self, guint row, double least_share, guint most_levels);

/* @done borrows a StrataSortedTable. */
StrataJob *strata_sorted_table_job_new (StrataJobGroup *group, StrataDoneFunc done, gpointer owner);
/* @search, @previous and @selection may be NULL. */
void strata_sorted_table_job_start (StrataJob *job, StrataTable *table, const StrataTableLayout *layout,
                                    const char *search, const StrataSortedTable *previous, StrataSelection *selection);
