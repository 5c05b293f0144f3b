/* A short table of named values in mixed units. Its column “value” is the text, and “number” the exact amount. */
#pragma once

#include "analysis/table.h"

typedef struct _StrataSheet StrataSheet;

StrataSheet *strata_sheet_new (void);
/* Each of these leaves out a value that is missing: NULL, "" or STRATA_NOT_RECORDED. Strings are copied. */
void strata_sheet_add_text (StrataSheet *self, const char *name, const char *text);
void strata_sheet_add_value (StrataSheet *self, const char *name, StrataUnit unit, gint64 value);
/* With both a text and its number. */
void strata_sheet_add (StrataSheet *self, const char *name, const char *text, gint64 number);
/* Gives the row just added a filter, and takes it. Does nothing if that row was left out. */
void strata_sheet_take_filter (StrataSheet *self, char *filter);
/* Names what the rows that follow are about, in a column of its own. */
void strata_sheet_begin_section (StrataSheet *self, const char *title);
/* Under its column's title, which says how many processes measured it if not all did. */
void strata_sheet_add_total (StrataSheet *self, const StrataTable *table, const StrataColumn *column);
/* Adds each cell of a table's row that has something to say, with parts indented under their whole. */
void strata_sheet_add_cells (StrataSheet *self, const StrataTable *table, guint row);
/* Takes @self. */
StrataTable *strata_sheet_free_to_table (StrataSheet *self, StrataQuery *query);
