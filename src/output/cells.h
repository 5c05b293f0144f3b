/* What the table formats share: which rows and columns a report has, and its values for programs to read. */
#pragma once

#include "output/table-writer.h"

/* StrataShownColumn: the report's own choice, or all. */
GArray *strata_report_list_columns (const StrataReport *report);
void strata_report_walk (const StrataReport *report, StrataRowFunc func, gpointer data);
/* Calls @func for the report, and then for a report of each further page while @stream takes more. */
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
/* The report for one of another's details. Unref its order when done. */
StrataReport strata_report_for_detail (const StrataDetail *detail);

const char *strata_column_get_unit_id (const StrataColumn *column);

typedef char StrataNumberText[G_ASCII_DTOSTR_BUF_SIZE];

/* A number in its base unit, the same in any locale. Both return NULL if there is no value. */
const char *strata_cell_print_number (const StrataTable *table, const StrataColumn *column, guint row,
                                      StrataNumberText buffer);
const char *strata_cell_print_percent (const StrataTable *table, const StrataColumn *column, guint row,
                                       StrataNumberText buffer);

void strata_json_write_string (const char *text, FILE *stream);
/* Quotes it if need be, and keeps a spreadsheet from taking it for a formula. */
void strata_csv_write_text (const char *text, FILE *stream);

extern const StrataTableFormat strata_csv_format;
extern const StrataTableFormat strata_json_format;
extern const StrataTableFormat strata_text_format;
