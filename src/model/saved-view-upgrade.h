/* Upgrades saved views of version 1. */
#pragma once

#include "model/view-spec.h"

/* Rewrites what was read from a saved view of version 1, so that it means what it meant then. */
void strata_saved_view_upgrade (StrataViewSpec *spec);
