/* Prints rows as a table in gprofng's layout. Measure all the rows first, then print the heading and any rows. */
#pragma once

#include "cli/gprofng-text/rows.h"

typedef struct
{
  TextItem item;
  guint side;
  TextCompare compare; /* TEXT_COMPARE_DELTA or _RATIO if it is shown against the first side */
  gboolean is_sort;
  int value_width;
  int width;
  char *lines[4]; /* of its heading: the run's name, then three of title and unit */
} TextColumn;

typedef struct
{
  TextSession *session;
  GArray *columns; /* TextColumn */
  guint n_sides;
  TextItem sort;
} TextPrinter;

/* Has the columns that text_metrics_list_shown() gives, with each metric once for each side. */
TextPrinter *text_printer_new (TextSession *session, TextFlavors flavors, StrataKinds kinds);
/* Has the chosen metrics for one side, and then a column without a heading for the text of a listing. */
TextPrinter *text_printer_new_for_listing (TextSession *session);
void text_printer_free (TextPrinter *self);
/* Sorts @rows, and widens the columns to hold them. */
void text_printer_measure (TextPrinter *self, TextRows *rows);
/* Appends the title of the sort metric to @start, as in "Functions sorted by metric: Exclusive Total CPU Time". */
char *text_printer_dup_title (const TextPrinter *self, const char *start);

void text_printer_print_heading (TextPrinter *self, const char *margin);
/* Prints the values of @row, or blanks if @rows is NULL, with @mark before @name. */
void text_printer_print_row (TextPrinter *self, TextRows *rows, guint row, char mark, const char *name);
/* Prints a line of "=" across the values, and then @caption. */
void text_printer_print_caption (TextPrinter *self, const char *caption);
/* Prints a flat list, with its total and within the limit, in the session's print mode. @title may be NULL. */
void text_printer_print_list (TextPrinter *self, TextRows *rows, const char *title);

/* The text of one cell, without padding to the left. */
char *text_column_format_value (const TextColumn *column, TextRows *rows, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TextPrinter, text_printer_free)
