/* A legend: swatches of color with their labels, wrapped into lines below a chart. */
#pragma once

#include "chart/scene/scene.h"

typedef struct _StrataLegend StrataLegend;

StrataLegend *strata_legend_new (void);
void strata_legend_free (StrataLegend *self);
/* Ignores an entry that is already there. */
void strata_legend_add (StrataLegend *self, StrataColor color, const char *label);
/* Adds an entry that can be pointed at, as a STRATA_HIT_LEGEND with @id. Ignores an id that is already there. */
void strata_legend_add_toggle (StrataLegend *self, StrataColor color, const char *label, const char *id);
/* Puts @title, which may be NULL, before the next entry. The swatches from there on have @share of their usual height,
 * so that groups differ in shape as well. */
void strata_legend_begin_group (StrataLegend *self, const char *title, double share);
/* Adds an entry for what strata_scene_add_dashes() draws. */
void strata_legend_add_dashes (StrataLegend *self, const char *label);
/* The height that strata_legend_draw() would cut from a box of this width. */
double strata_legend_measure (const StrataLegend *self, double width, guint max_lines);
/* Cuts as many lines as it needs, up to @max_lines, from the bottom of @box, and draws the legend there. */
void strata_legend_draw (const StrataLegend *self, StrataScene *scene, StrataBox *box, guint max_lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataLegend, strata_legend_free)
