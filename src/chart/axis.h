/* Axes with round steps, and legends. */
#pragma once

#include "analysis/table/table.h"
#include "chart/scene.h"

#define STRATA_LINE_HEIGHT 18
#define STRATA_RULER_HEIGHT 24
#define STRATA_TICK_GAP 6

/* Values from low to high, with a label at each step from low. */
typedef struct
{
  double low, high, step;
  double divisor;     /* values in one of the labels' unit */
  const char *suffix; /* that unit, or NULL */
  double precision;   /* of the labels, if it is finer than step */
} StrataScale;

/* Covers 0, @low and @high in about @n_steps. */
StrataScale strata_scale_fit (StrataUnit unit, double low, double high, double n_steps);
/* The same for the values of @column, which may be in a unit of the recording's own. */
StrataScale strata_scale_fit_column (const StrataColumn *column, double low, double high, double n_steps);
/* 0 at the low end and 1 at the high end. */
double strata_scale_get_fraction (const StrataScale *self, double value);
char *strata_scale_format (const StrataScale *self, double value);
/* The room that strata_axis_draw_left() needs. */
double strata_scale_measure (const StrataScale *self);

/* These draw grid lines across @plot, and labels in the @width left of it or in a ruler's height below it. */
void strata_axis_draw_left (StrataScene *scene, const StrataScale *scale, StrataBox plot, double width);
void strata_axis_draw_bottom (StrataScene *scene, const StrataScale *scale, StrataBox plot);
/* Labels the scene's time in @ruler, which is just above or below @plot, and draws grid lines across that. */
void strata_axis_draw_time (StrataScene *scene, StrataBox ruler, StrataBox plot);
/* Cuts a line from the bottom of @box, for the name of the axis above it. */
void strata_axis_draw_title (StrataScene *scene, StrataBox *box, double indent, const char *title);

/* "0.68 s to 1.20 s (520 ms)" */
char *strata_format_range (StrataRange range);

typedef struct _StrataLegend StrataLegend;

StrataLegend *strata_legend_new (void);
void strata_legend_free (StrataLegend *self);
/* Ignores an entry that is already there. */
void strata_legend_add (StrataLegend *self, StrataColor color, const char *label);
/* Cuts as many lines as it needs, up to @max_lines, from the bottom of @box. */
void strata_legend_draw (const StrataLegend *self, StrataScene *scene, StrataBox *box, guint max_lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataLegend, strata_legend_free)
