/* A report is a sorted table with a choice of rows and columns. These functions go through it, and write it in a
 * format. */
#pragma once

#include "analysis/details/details.h"
#include "analysis/events/event-pages.h"
#include "analysis/table/order.h"
#include "output/inputs.h"

#include <stdio.h>

typedef enum
{
  STRATA_SHOW_VALUE = 1 << 0,
  STRATA_SHOW_PERCENT = 1 << 1,
} StrataShow;

typedef struct
{
  const StrataColumn *column;
  StrataShow show;
} StrataShownColumn;

typedef struct
{
  StrataOrder *order;
  GArray *columns;         /* StrataShownColumn; NULL for all, or in text for those that the window starts with */
  GArray *rows;            /* guint: just these rows, flat and without a total; or NULL */
  const char *heading;     /* a line that leads the report; may be NULL */
  GPtrArray *details;      /* StrataDetail to follow the table; may be NULL */
  StrataEventPages *pages; /* if order is the first of several pages of events, the rest; or NULL */
} StrataReport;

typedef struct
{
  const char *id;
  const char *title; /* pass to _() */
  const char *extension;
  void (*write) (const StrataReport *report, FILE *stream);
} StrataTableFormat;

/* Returns a copy of @columns that refers to the columns of @table with the same ids, which it must have. Returns NULL
 * if @columns is NULL. */
GArray *strata_shown_columns_move (const GArray *columns, const StrataTable *table);
/* These block on a large table. */
char *strata_report_to_string (const StrataReport *report, const StrataTableFormat *format);
gboolean strata_report_save (const StrataReport *report, const StrataTableFormat *format, const char *path,
                             StrataInputs *inputs, GError **error);

/* The rest is for the formats. */

/* Returns the StrataShownColumn that the report chose, or else all of the table's. */
GArray *strata_report_list_columns (const StrataReport *report);
void strata_report_walk (const StrataReport *report, StrataRowFunc func, gpointer data);
/* Calls @func for the report, and then for a report of each further page, until @stream fails or loses its reader. */
typedef void (*StrataPageFunc) (const StrataReport *page, gpointer data);
void strata_report_for_each_page (const StrataReport *report, FILE *stream, StrataPageFunc func, gpointer data);

/* A row, with the table and the columns of its page. */
typedef struct
{
  const StrataTable *table;
  const GArray *columns; /* StrataShownColumn */
  guint index;
  guint depth;
} StrataReportRow;

/* Calls @func for the rows of every page, until a write to @stream fails. */
typedef void (*StrataReportRowFunc) (const StrataReportRow *row, gpointer data);
void strata_report_for_each_row (const StrataReport *report, FILE *stream, StrataReportRowFunc func, gpointer data);
gboolean strata_report_has_more_pages (const StrataReport *report);
gboolean strata_report_is_tree (const StrataReport *report);
/* Returns the report for one of a report's details. Unref its order when done. */
StrataReport strata_report_for_detail (const StrataDetail *detail);
