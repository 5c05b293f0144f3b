/* Draws the bins of a timeline's tracks. A column is split by the time that each state, call or function took in it, so
 * a color's area does not depend on the zoom. A column is always high enough to see, however short its events are. */
#pragma once

#include "chart/scene/legend.h"
#include "chart/timeline/bins.h"

typedef struct _StrataTrackPainter StrataTrackPainter;

/* If @marked is not NULL, its events stand out and the rest fade. */
StrataTrackPainter *strata_track_painter_new (StrataScene *scene, const StrataLanes *lanes, const StrataBins *bins,
                                              const StrataBins *marked);
void strata_track_painter_free (StrataTrackPainter *self);
/* @capacity is the number of threads that fill the track's height. */
void strata_track_painter_draw (StrataTrackPainter *self, guint32 track, StrataBox box, guint capacity);
/* The same for a track of events, whose fullest bin fills the height. */
void strata_track_painter_draw_to_fit (StrataTrackPainter *self, guint32 track, StrataBox box);
/* Adds the functions that were drawn, those that cover the most first. */
void strata_track_painter_list_functions (StrataTrackPainter *self, StrataLegend *legend);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataTrackPainter, strata_track_painter_free)
