/* Chooses among the stacks that the events of a Java process have. */
#pragma once

#include "analysis/settings/settings.h"
#include "profile/profile.h"

/* The field that holds the stacks of @process in the view mode of @settings. */
StrataField strata_stack_field (const StrataProfile *profile, const StrataSettings *settings, guint32 process);
