/* Draws narrow stacked columns from left to right. Equal parts of neighboring columns are joined into one box. */
#pragma once

#include "chart/scene/scene.h"

typedef struct _StrataStackedColumns StrataStackedColumns;

/* Nothing else may add shapes to @scene until the result is freed. Freeing it draws the parts that are still
 * pending. */
StrataStackedColumns *strata_stacked_columns_new (StrataScene *scene, StrataBox box);
void strata_stacked_columns_free (StrataStackedColumns *self);
void strata_stacked_columns_begin (StrataStackedColumns *self, double left, double right);
/* Puts a part on top of the current column, or a gap if @color is 0. @share is a fraction of the full height. @label,
 * which may be NULL, is written on the part if that grows large enough. It must stay valid until @self is freed. */
void strata_stacked_columns_add_part (StrataStackedColumns *self, double share, StrataColor color, const char *label);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataStackedColumns, strata_stacked_columns_free)
