/* Finds what a user named in a table of views, charts or formats. */
#pragma once

#include "base/error.h"

/* Something that can be chosen. The id is for scripts and files, and never changes. Pass the title to _(). */
typedef struct
{
  const char *id;
  const char *title;
} StrataTerm;

/* @table is a NULL-terminated array of pointers to structs that begin with their id. Letter case and surrounding spaces
 * are ignored. @message is the format of the error, with two arguments: @id, and the list of all valid ids. */
gconstpointer strata_choice_find (gconstpointer table, const char *id, const char *message, GError **error);
