/* Columns of metrics in gprofng's layout. Measure all the rows, then print the heading and any of them. */
#pragma once

#include "cli/gprofng-text/ranking.h"

typedef struct
{
  TextItem item;
  guint side;
  TextCompare form; /* TEXT_COMPARE_DELTA or _RATIO if it is shown against the first side */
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
} TextGrid;

/* The chosen metrics as text_metrics_project() gives them, for each of the session's sides. */
TextGrid *text_grid_new (TextSession *session, char flavor, StrataKinds kinds);
/* The chosen metrics for one side, and then a column without a heading for the text. */
TextGrid *text_grid_new_for_listing (TextSession *session);
void text_grid_free (TextGrid *self);
/* Sorts @ranking, and widens the columns to hold it. */
void text_grid_measure (TextGrid *self, TextRanking *ranking);
/* "Functions sorted by metric: Exclusive Total CPU Time", given all but the metric. */
char *text_grid_dup_title (const TextGrid *self, const char *start);

void text_grid_print_heading (TextGrid *self, const char *margin);
/* The values of @row, or blanks if @ranking is NULL, with @mark before @name. */
void text_grid_print_row (TextGrid *self, TextRanking *ranking, guint row, char mark, const char *name);
/* A rule across the values, and then @caption. */
void text_grid_print_caption (TextGrid *self, const char *caption);
/* All of a flat list, with its total and within the limit, in the session's print mode. @title may be NULL. */
void text_grid_print_list (TextGrid *self, TextRanking *ranking, const char *title);
/* The rows of that list. */
GArray *text_list_rows (const TextSession *session, const TextRanking *ranking);

/* One cell, without padding to the left. */
char *text_grid_format_value (const TextColumn *column, TextRanking *ranking, guint row);
char *text_grid_format_percent (const TextColumn *column, TextRanking *ranking, guint row);
/* Zero is "0." and blanks, so that it stands out from a value that is merely small. */
char *text_format_decimal (double value, int decimals);
/* Always with all its decimals. */
char *text_format_seconds (gint64 ns, int decimals);

/* print-modes.c */
void text_grid_print_separated (TextGrid *self, TextRanking *ranking, const GArray *rows, char separator);
void text_grid_print_html (TextGrid *self, TextRanking *ranking, const GArray *rows, const char *title);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TextGrid, text_grid_free)
