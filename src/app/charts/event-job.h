/* Looks for an event in a timeline's lanes, off the main thread. */
#pragma once

#include "chart/timeline.h"
#include "model/job.h"
#include "model/selection.h"

typedef enum
{
  STRATA_EVENT_NEAR, /* the track and moment of from, within tolerance */
  STRATA_EVENT_NEXT,
  STRATA_EVENT_PREVIOUS,
  STRATA_EVENT_SAME, /* the events and id of from */
} StrataEventSearch;

typedef struct
{
  StrataChart *chart;
  StrataEventSearch search;
  StrataLaneEvent from;
  gint64 tolerance;

  /* The answer. The selection is NULL if there is no such event. */
  StrataLaneEvent event;
  StrataSelection *selection;
  char *text; /* a few lines about it and its stack, or else about the track */
} StrataEventQuestion;

/* @done is lent the StrataEventQuestion, answered. */
StrataJob *strata_event_job_new (StrataDoneFunc done, gpointer owner);
void strata_event_job_start (StrataJob *job, const StrataEventQuestion *question);
