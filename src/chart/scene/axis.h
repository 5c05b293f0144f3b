/* Scales with round steps, and the axes that show them. */
#pragma once

#include "analysis/table/table.h"
#include "chart/scene/scene.h"

#define STRATA_RULER_HEIGHT 24
#define STRATA_TICK_GAP 6

/* Values from low to high, with a label at each step from low. */
typedef struct
{
  double low, high, step;
  double divisor;     /* converts a value to the unit of the labels */
  const char *suffix; /* the name of that unit, or NULL */
  double precision;   /* of the labels, if it is finer than step */
} StrataScale;

/* Returns a scale that covers 0, @low and @high in about @n_steps steps. */
StrataScale strata_scale_fit (StrataUnit unit, double low, double high, double n_steps);
/* The same for the values of @column, which may be in a unit of the recording's own. */
StrataScale strata_scale_fit_column (const StrataColumn *column, double low, double high, double n_steps);
/* Returns where @value lies: 0 at the low end of the scale, and 1 at the high end. */
double strata_scale_get_fraction (const StrataScale *self, double value);
char *strata_scale_format (const StrataScale *self, double value);
/* The width that strata_axis_draw_left() needs for its labels. */
double strata_scale_measure (const StrataScale *self);

/* These draw grid lines across @plot. The labels go in the @width to its left, or in the STRATA_RULER_HEIGHT below
 * it. */
void strata_axis_draw_left (StrataScene *scene, const StrataScale *scale, StrataBox plot, double width);
void strata_axis_draw_bottom (StrataScene *scene, const StrataScale *scale, StrataBox plot);
/* Labels the scene's time in @ruler, which is just above or below @plot, and draws grid lines across @plot. */
void strata_axis_draw_time (StrataScene *scene, StrataBox ruler, StrataBox plot);
/* Cuts a line from the bottom of @box, and writes there the title of the axis above it. */
void strata_axis_draw_title (StrataScene *scene, StrataBox *box, double indent, const char *title);

/* Returns text such as "0.68 s to 1.20 s (520 ms)". */
char *strata_format_range (StrataRange range);
