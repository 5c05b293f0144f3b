/* A table put in order for the screen: sorted, searched, and with its tree opened as it was before. */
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
  guint8 *suggested;        /* for each column: it is shown unless the user says otherwise */
  guint8 *empty;            /* for each column */
  guint *sequence;          /* the indexes of the columns, from left to right */
  guint selected;           /* the row that stands for the selection, or STRATA_NO_ROW */
  gboolean searched;
  gboolean has_total;
} StrataArrangement;

StrataArrangement *strata_arrangement_ref (StrataArrangement *self);
void strata_arrangement_unref (StrataArrangement *self);
/* Whether the column number @index is shown. */
gboolean strata_arrangement_shows_column (const StrataArrangement *self, const StrataLayout *layout, guint index);
/* How @column reads on screen: the sorted one shows its share too, unless the user chose otherwise for it. */
StrataNumbers strata_arrangement_get_numbers (const StrataArrangement *self, const StrataLayout *layout,
                                              const StrataColumn *column);
/* Opens the costliest child of @row, then its costliest, and so on while they hold @least_share of the total, for at
 * most @most_levels. Returns the last row reached. */
guint strata_arrangement_open_hot_path (StrataArrangement *self, guint row, double least_share, guint most_levels);

/* Names the first rows, so that a job reads the symbols and lines that they need, and not the main thread. */
void strata_order_read_ahead (const StrataOrder *order, GCancellable *cancellable);

/* @done is lent a StrataArrangement. */
StrataJob *strata_arrangement_job_new (StrataJobGroup *group, StrataDoneFunc done, gpointer owner);
/* @search, @previous and @selection may be NULL. */
void strata_arrangement_job_start (StrataJob *job, StrataTable *table, const StrataLayout *layout, const char *search,
                                   const StrataArrangement *previous, StrataSelection *selection);
