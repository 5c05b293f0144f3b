/* Tells the user, when a recording ends, what it lacks and why. */
#pragma once

#include "record/tracking/session.h"

/* Of the images that are still alive after the command. It also notes them in the recording. */
void strata_report_survivors (StrataSession *session, gint64 time);
/* Of the first image for each obstacle, and of lost events. */
void strata_report_gaps (StrataSession *session);
