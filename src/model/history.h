/* A list of items of which one is current, for Undo and Redo and for Back and Forward. */
#pragma once

#include <glib.h>

typedef struct _StrataHistory StrataHistory;

StrataHistory *strata_history_new (GDestroyNotify free_item);
void strata_history_free (StrataHistory *self);
/* NULL while it is empty. */
gpointer strata_history_get (const StrataHistory *self);
/* Takes @item and makes it current. The items after the previous current one are dropped. */
void strata_history_push (StrataHistory *self, gpointer item);
gboolean strata_history_can_move (const StrataHistory *self, int step);
gboolean strata_history_move (StrataHistory *self, int step);
/* Makes @item current, or the first item if @item is absent, and drops the items after it. */
void strata_history_return_to (StrataHistory *self, gconstpointer item);
