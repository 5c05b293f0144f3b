/* A short table of named values in mixed units. Its column “value” is the text, and “number” the exact amount. */
#pragma once

#include "analysis/table/table.h"

typedef struct _StrataPropertyTable StrataPropertyTable;

StrataPropertyTable *strata_property_table_new (void);
/* Each of these leaves out a value that is missing: NULL, "" or STRATA_NOT_RECORDED. Strings are copied. */
void strata_property_table_add_text (StrataPropertyTable *self, const char *name, const char *text);
void strata_property_table_add_value (StrataPropertyTable *self, const char *name, StrataUnit unit, gint64 value);
/* With both a text and its number. */
void strata_property_table_add (StrataPropertyTable *self, const char *name, const char *text, gint64 number);
/* Gives the row just added a filter, and takes it. Does nothing if that row was left out. */
void strata_property_table_take_filter (StrataPropertyTable *self, char *filter);
/* Names what the rows that follow are about, in a column of its own. */
void strata_property_table_begin_section (StrataPropertyTable *self, const char *title);
/* Under its column's title, which says how many processes measured it if not all did. */
void strata_property_table_add_total (StrataPropertyTable *self, const StrataTable *table, const StrataColumn *column);
/* Adds each cell of a table's row that has something to say, with parts indented under their whole. */
void strata_property_table_add_cells (StrataPropertyTable *self, const StrataTable *table, guint row);
/* Takes @self. */
StrataTable *strata_property_table_free_to_table (StrataPropertyTable *self, StrataQuery *query);
