/* Tables as text, CSV and JSON. */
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
  StrataEventPages *pages; /* if the order is the first of these, the rest; or NULL */
} StrataReport;

typedef struct
{
  const char *id;
  const char *title; /* pass to _() */
  const char *extension;
  void (*write) (const StrataReport *report, FILE *stream);
} StrataTableFormat;

/* NULL-terminated. */
extern const StrataTableFormat *const strata_table_formats[];

const StrataTableFormat *strata_table_format_find (const char *id, GError **error);
/* @columns, which may be NULL, for another table that has columns of the same ids. */
GArray *strata_shown_columns_move (const GArray *columns, const StrataTable *table);
/* These block on a large table. */
char *strata_report_to_string (const StrataReport *report, const StrataTableFormat *format);
gboolean strata_report_save (const StrataReport *report, const StrataTableFormat *format, const char *path,
                             StrataInputs *inputs, GError **error);
