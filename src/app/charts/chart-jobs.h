/* The jobs that make a chart and paint it, off the main thread. */
#pragma once

#include "chart/layout/chart.h"
#include "model/job.h"

#include <gtk/gtk.h>

/* A chart as it was laid out and painted. */
typedef struct
{
  StrataChart *chart;
  StrataScene *scene;
  GdkTexture *texture;
  double scale; /* the texture's pixels for each of the scene's */
} StrataPicture;

StrataPicture *strata_picture_ref (StrataPicture *self);
void strata_picture_unref (StrataPicture *self);

/* @done borrows a StrataChart. */
StrataJob *strata_chart_job_new (StrataJobGroup *group, StrataDoneFunc done, gpointer owner);
/* Copies what @source refers to, except for its order, view and title. */
void strata_chart_job_start (StrataJob *job, const StrataChartKind *kind, const StrataChartSource *source);

/* @done borrows a StrataPicture. */
StrataJob *strata_picture_job_new (StrataJobGroup *group, StrataDoneFunc done, gpointer owner);
void strata_picture_job_start (StrataJob *job, StrataChart *chart, const StrataViewport *viewport, double scale);
