/* Lays charts out, and measures what was drawn. */
#pragma once

#include "chart/layout/chart.h"
#include "support/profiles.h"

#define MS G_GINT64_CONSTANT (1000000)

/* A query of all events with one setting changed. */
StrataQuery *test_query_with (StrataProfile *profile, StrataSetting setting, const char *value);
/* These assert that there is no error. @metric may be NULL. */
StrataChart *test_chart_new (const StrataChartKind *kind, StrataQuery *query, const char *metric);
StrataScene *test_lay_out (StrataChart *chart, StrataViewport viewport);

/* The part of @box that boxes of exactly this color cover. */
double test_scene_get_cover (const StrataScene *scene, StrataBox box, StrataColor color);
gboolean test_scene_has_text (const StrataScene *scene, const char *text);
/* These assert that there is such a hit. */
StrataBox test_scene_get_hit (const StrataScene *scene, StrataHitType type, guint32 index);
StrataBox test_scene_get_row (const StrataScene *scene, const StrataChart *chart, const char *name);
