/* Tables with a row for each call stack. A row is named by its call, the user's own innermost frames, and each outer
 * frame that distinguishes it from another row: "write ← flush (db.c:12) ← … ← main (app.c:30)". */
#pragma once

#include "analysis/grouping/totals.h"
#include "analysis/table/view.h"

/* Sums the events of @kinds by stack. @key_func, if given, gives each event its stack or leaves it out. @condition is a
 * filter that keeps the same events, and starts each row's filter; it may be NULL only without @key_func. */
StrataTable *strata_group_stacks (const StrataViewRequest *request, StrataKinds kinds, StrataKeyFunc key_func,
                                  gpointer data, const char *condition, GError **error);
/* A table without columns that only names the stacks for which @is_wanted is set. */
StrataTable *strata_name_stacks (const StrataViewRequest *request, StrataKinds kinds, const guint8 *is_wanted,
                                 GError **error);
