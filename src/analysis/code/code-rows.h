/* The names, filters and locations of the code views' rows. */
#pragma once

#include "analysis/code/code-table.h"

/* A code table's data. Its keys are indices into rows. */
typedef struct
{
  StrataPaths *paths;
  GArray *rows; /* StrataCodeRow */
  guint32 *rows_of_nodes;
  GStrv subject;
  double subject_share;
  gpointer texts; /* what the rows of type STRATA_CODE_TEXT say */
  GDestroyNotify free_texts;
} StrataCodeData;

StrataCodeData *strata_code_data_new (StrataPaths *paths);
void strata_code_data_free (gpointer data);

extern const StrataRowKind strata_function_rows;
extern const StrataRowKind strata_line_rows;
extern const StrataRowKind strata_instruction_rows;
extern const StrataRowKind strata_object_rows;
extern const StrataRowKind strata_structure_rows; /* objects, files, functions and what is in them */
extern const StrataRowKind strata_top_down_rows;
extern const StrataRowKind strata_bottom_up_rows;

typedef struct
{
  StrataPaths *paths;
  StrataCodeType type;
  guint32 node;
  guint32 function;
  const StrataObject *object; /* or NULL */
} StrataRowFacts;

StrataRowFacts strata_code_describe_row (const StrataTable *table, gint64 key);
char *strata_code_dup_filter (const StrataTable *table, gint64 key);
char *strata_code_dup_top_down_filter (const StrataTable *table, gint64 key);
char *strata_code_dup_bottom_up_filter (const StrataTable *table, gint64 key);

/* Adds the attribute "object", and "call-site" if any row has one. */
void strata_code_table_add_attributes (StrataTable *table);
/* An expression for the events that were at an instruction, or in a call made by it. */
char *strata_code_dup_instruction_filter (StrataPaths *paths, guint32 function, guint64 offset);
char *strata_code_dup_line_filter (const char *file, guint line);
