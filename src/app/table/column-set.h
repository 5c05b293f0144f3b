/* Keeps a column view's columns in step with a table and its layout, and turns clicks on their headers into the
 * layout's sort order. */
#pragma once

#include "model/row-list.h"

#include <gtk/gtk.h>

typedef struct _StrataColumnSet StrataColumnSet;

/* @sort_changed is called after a click has changed the layout. */
StrataColumnSet *strata_column_set_new (GtkColumnView *view, StrataRowList *rows, void (*sort_changed) (gpointer owner),
                                        gpointer owner);
void strata_column_set_free (StrataColumnSet *self);
/* Call it while the list is empty. @layout must outlive @self. */
void strata_column_set_update (StrataColumnSet *self, const StrataArrangement *arrangement, StrataLayout *layout);
