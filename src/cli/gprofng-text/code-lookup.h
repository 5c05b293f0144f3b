/* Looks up the code behind rows, stacks and function names, and describes it as gprofng does. */
#pragma once

#include "analysis/stacks/paths.h"
#include "cli/gprofng-text/session.h"
#include "symbols/binary.h"

typedef struct
{
  const StrataObject *object; /* NULL if the code is in no object */
  guint index;                /* of the object, in gprofng's numbering */
  guint64 address;            /* within the object's file */
  guint64 size;
  const char *symbol;   /* not demangled; NULL if there is none */
  const char *file;     /* NULL if it is not known */
  StrataBinary *binary; /* NULL if it cannot be read */
} TextCodeInfo;

/* Describes a row of a code view. Takes STRATA_TOTAL_ROW too. */
TextCodeInfo text_row_get_code_info (const StrataTable *table, guint row);
/* gprofng numbers objects from 2, after <Unknown> and <Total>. */
#define TEXT_OBJECT_INDEX(object) ((object) + 2)

/* Prints a line for each frame: "  flush + 0x0000004E, line 37 in "io.c"". */
void text_print_stack (TextSession *session, const StrataQuery *query, guint32 stack, int indent, gboolean root_first);
/* Whether a row of a code view is in a function that @name means. */
gboolean text_row_is_function (const StrataTable *table, guint row, const char *name);
/* Returns the selection that stands for the function @name in a view, or NULL after a failure. @choice may be NULL, or
 * a number from 1 that chooses among functions of that name. */
char *text_choose_function (TextSession *session, const char *name, const char *choice);
