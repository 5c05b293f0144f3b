/* The lines of an arranged table as a list model: the Total row if it has one, and then the rows that are not folded
 * away. It makes line objects on demand. Emits "toggled" when a row opens or closes. */
#pragma once

#include "model/arrangement.h"

#define STRATA_TYPE_LINE (strata_line_get_type ())
G_DECLARE_FINAL_TYPE (StrataLine, strata_line, STRATA, LINE, GObject)

struct _StrataLine
{
  GObject parent_instance;
  guint row; /* or STRATA_TOTAL_ROW */
  guint depth;
};

#define STRATA_TYPE_ROW_LIST (strata_row_list_get_type ())
G_DECLARE_FINAL_TYPE (StrataRowList, strata_row_list, STRATA, ROW_LIST, GObject)

StrataRowList *strata_row_list_new (void);
/* @arrangement may be NULL. */
void strata_row_list_set (StrataRowList *self, StrataArrangement *arrangement);
/* NULL while it is empty. */
StrataArrangement *strata_row_list_get_arrangement (StrataRowList *self);
StrataTable *strata_row_list_get_table (StrataRowList *self);

guint strata_row_list_get_row (StrataRowList *self, guint position);
/* G_MAXUINT if the row is not shown. */
guint strata_row_list_find (StrataRowList *self, guint row);

gboolean strata_row_list_has_children (StrataRowList *self, guint row);
gboolean strata_row_list_is_expanded (StrataRowList *self, guint row);
void strata_row_list_set_expanded (StrataRowList *self, guint position, gboolean expanded);
/* Opens the costliest path down from @position, and returns the position of its end. */
guint strata_row_list_open_hot_path (StrataRowList *self, guint position);
