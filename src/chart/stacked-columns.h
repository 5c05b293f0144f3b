/* Draws narrow stacked columns from left to right, joining the parts that line up into one box. */
#pragma once

#include "chart/scene.h"

typedef struct _StrataStackedColumns StrataStackedColumns;

/* Nothing else may add to @scene until it is freed, which draws what is still pending. */
StrataStackedColumns *strata_stacked_columns_new (StrataScene *scene, StrataBox box);
void strata_stacked_columns_free (StrataStackedColumns *self);
void strata_stacked_columns_begin (StrataStackedColumns *self, double left, double right);
/* Puts a part, or with @color 0 a gap, on top of the column. @share is of the height. @label, which may be NULL, is
 * written on it if it grows large enough, and must last until the end. */
void strata_stacked_columns_stack (StrataStackedColumns *self, double share, StrataColor color, const char *label);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataStackedColumns, strata_stacked_columns_free)
