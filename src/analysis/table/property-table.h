/* A short table of named values in mixed units. Its column “value” is the text, and “number” the exact amount. */
#pragma once

#include "analysis/table/table.h"

typedef struct _StrataPropertyTable StrataPropertyTable;

StrataPropertyTable *strata_property_table_new (void);
/* Each of these leaves out a value that is missing: NULL, "" or STRATA_NOT_RECORDED. Strings are copied. */
void strata_property_table_add_text (StrataPropertyTable *self, const char *name, const char *text);
void strata_property_table_add_value (StrataPropertyTable *self, const char *name, StrataUnit unit, gint64 value);
/* Adds a row with both a text and the exact number that it stands for. */
void strata_property_table_add (StrataPropertyTable *self, const char *name, const char *text, gint64 number);
/* Gives the row that was just added, unless it was left out, a text for people to read in place of its value. */
void strata_property_table_set_label (StrataPropertyTable *self, const char *label);
/* Gives the row that was just added a filter, unless that row was left out. Frees @filter. */
void strata_property_table_take_filter (StrataPropertyTable *self, char *filter);
/* Names what the rows that follow are about, in a column of its own. */
void strata_property_table_begin_section (StrataPropertyTable *self, const char *title);
/* Gives that section a text for people to read in place of its title. */
void strata_property_table_set_section_label (StrataPropertyTable *self, const char *label);
/* Adds the total of @column under the column's title. The title says how many processes measured it, if not all did. */
void strata_property_table_add_total (StrataPropertyTable *self, const StrataTable *table, const StrataColumn *column);
/* Adds the cells of a table's row, with parts indented under their whole. It leaves out empty cells and metrics that
 * are 0. */
void strata_property_table_add_cells (StrataPropertyTable *self, const StrataTable *table, guint row);
/* The same, with Self and Total of a metric in one row: the first in the column “value”, the second in “total”. */
void strata_property_table_add_paired_cells (StrataPropertyTable *self, const StrataTable *table, guint row);
/* Makes the table, which takes ownership of @self. */
StrataTable *strata_property_table_free_to_table (StrataPropertyTable *self, StrataQuery *query);
