/* Places in code, as gprofng describes them. */
#pragma once

#include "analysis/stacks/paths.h"
#include "cli/gprofng-text/session.h"
#include "symbols/binary.h"

typedef struct
{
  const StrataObject *object; /* NULL if it is in none */
  guint index;                /* of the object, in gprofng's numbering */
  guint64 address;            /* within the object's file */
  guint64 size;
  const char *symbol;   /* raw; NULL if there is none */
  const char *file;     /* NULL if it is not known */
  StrataBinary *binary; /* NULL if it cannot be read */
} TextPlace;

/* Of a row of a code view. Takes STRATA_TOTAL_ROW too. */
TextPlace text_place_of_row (const StrataTable *table, guint row);
/* gprofng numbers objects from 2, after <Unknown> and <Total>. */
#define TEXT_OBJECT_INDEX(object) ((object) + 2)

/* A line for each frame: "  flush + 0x0000004E, line 37 in "io.c"". */
void text_print_stack (TextSession *session, const StrataQuery *query, guint32 stack, int indent, gboolean root_first);
/* Whether a row of a code view is in a function that @name means. */
gboolean text_row_is_function (const StrataTable *table, guint row, const char *name);
/* What to pass as a view's selection for @name. @choice, if given, counts from 1 among its namesakes. NULL after a
 * failure. */
char *text_choose_function (TextSession *session, const char *name, const char *choice);
