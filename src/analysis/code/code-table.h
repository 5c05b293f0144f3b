/* What the tables of the code views know beyond their cells: the function, line or instruction behind each row. */
#pragma once

#include "analysis/stacks/paths.h"
#include "analysis/table/table.h"

typedef enum
{
  STRATA_CODE_FUNCTION,
  STRATA_CODE_SCOPE, /* a loop, inlined region or statement that the reader named */
  STRATA_CODE_LINE,
  STRATA_CODE_INSTRUCTION,
  STRATA_CODE_FILE,
  STRATA_CODE_OBJECT,
  STRATA_CODE_OUTSIDE, /* the caller of the outermost functions */
  STRATA_CODE_SELF,    /* among callees, the function's own cost */
  STRATA_CODE_TEXT,    /* an opcode, or a row of a listing */
} StrataCodeType;

typedef struct
{
  StrataCodeType type;
  guint32 node;      /* one of the nodes that it stands for */
  guint32 call_site; /* the node of the statement that makes the call, if the reader named one; else STRATA_NONE */
} StrataCodeRow;

/* NULL if @table is not that of a code view, as after a comparison. */
const StrataCodeRow *strata_code_table_get_row (const StrataTable *table, guint row);
/* For the views functions and calltree: the innermost row that each node's own cost goes to. It is STRATA_NONE for
 * a node that the query's events do not reach. NULL for other tables. */
const guint32 *strata_code_table_get_rows_of_nodes (const StrataTable *table);
/* For a view that takes a selection: the unique names of the functions that it is about, caller first. Empty if
 * there was none to pick. NULL if @table is not that of a code view. */
const char *const *strata_code_table_get_subject (const StrataTable *table);
/* For callers and callees: the subject's part of the whole run, in the metric that the table is sorted by. */
double strata_code_table_get_subject_share (const StrataTable *table);
