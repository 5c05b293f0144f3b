/* Tables with a row for each call stack. A row is named by its call and the user's own innermost frames, and then
 * by each frame further out that tells it from another row: "write ← flush (db.c:12) ← … ← main (app.c:30)". */
#pragma once

#include "analysis/grouping/totals.h"
#include "analysis/table/view.h"

/* Sums the events of @kinds by stack. @key_func, if given, gives each event its stack or leaves it out, and
 * @condition is then the filter that does the same. */
StrataTable *strata_group_stacks (const StrataViewRequest *request, StrataKinds kinds, StrataKeyFunc key_func,
                                  gpointer data, const char *condition, GError **error);
