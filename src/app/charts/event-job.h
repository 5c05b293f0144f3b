/* Looks for an event in a timeline's lanes, off the main thread. */
#pragma once

#include "chart/timeline/lane-events.h"
#include "chart/timeline/timeline.h"
#include "model/job.h"
#include "model/selection.h"

typedef enum
{
  STRATA_EVENT_NEAR, /* the event in the track of "from", within "tolerance" of its time */
  STRATA_EVENT_NEXT,
  STRATA_EVENT_PREVIOUS,
  STRATA_EVENT_SAME, /* the event with the same events and id as "from" */
} StrataEventSearchType;

typedef struct
{
  StrataChart *chart;
  StrataEventSearchType type;
  StrataLaneEvent from;
  gint64 tolerance;

  /* The result. The selection is NULL if there is no such event. */
  StrataLaneEvent event;
  StrataSelection *selection;
  char *text; /* describes the event and its stack, or the track if there is no event */
} StrataEventSearch;

/* @done borrows the StrataEventSearch, with its result filled in. */
StrataJob *strata_event_job_new (StrataDoneFunc done, gpointer owner);
void strata_event_job_start (StrataJob *job, const StrataEventSearch *search);
