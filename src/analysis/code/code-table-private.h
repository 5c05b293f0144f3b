/* The data behind a code view's table, for the code that builds the table and names its rows. */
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

/* What one row stands for. */
typedef struct
{
  StrataPaths *paths;
  StrataCodeType type;
  guint32 node;
  guint32 function;
  const StrataObject *object; /* or NULL */
} StrataRowFacts;

StrataRowFacts strata_code_describe_row (const StrataTable *table, gint64 key);
