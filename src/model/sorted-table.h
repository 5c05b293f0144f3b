/* A table prepared for the screen: sorted, searched, and with the same rows expanded as in the table that it
 * replaces. */
#pragma once

#include "analysis/table/order.h"
#include "analysis/table/parts.h"
#include "model/job.h"
#include "model/selection.h"
#include "model/view-spec.h"

#define STRATA_NO_ROW (G_MAXUINT - 1)

typedef struct
{
  StrataOrder *order;
  const StrataColumn *sort; /* NULL if it is not sorted by a column */
  gboolean is_by_name;
  gboolean is_ascending;
  guint8 *expanded; /* for each row; NULL if the table is flat */
  guint8 *empty;    /* for each column */
  guint selected;   /* the row that stands for the selection, or STRATA_NO_ROW */
  gboolean searched;
  gboolean has_total;
  const char *metric; /* the one whose Self and Total are shown; NULL if the table has no such columns */
  StrataPart states[STRATA_MAX_STATE_PARTS]; /* of the bar in each row */
  guint n_states;
} StrataSortedTable;

StrataSortedTable *strata_sorted_table_ref (StrataSortedTable *self);
void strata_sorted_table_unref (StrataSortedTable *self);

/* Opens the costliest child of @row, then its costliest, and so on while they hold @least_share of the total, for at
 * most @most_levels. Returns the last row reached. */
guint strata_sorted_table_open_hot_path (StrataSortedTable *self, guint row, double least_share, guint most_levels);

/* @done borrows a StrataSortedTable. */
StrataJob *strata_sorted_table_job_new (StrataJobGroup *group, StrataDoneFunc done, gpointer owner);
/* @search, @previous and @selection may be NULL. */
void strata_sorted_table_job_start (StrataJob *job, StrataTable *table, const StrataTableLayout *layout,
                                    const char *search, const StrataSortedTable *previous, StrataSelection *selection);
