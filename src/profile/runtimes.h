/* Tells the user's code from the libraries that it runs on, by their names. */
#pragma once

#include "profile/records.h"

/* Whether @object is the collector, the kernel, or the C or C++ runtime, rather than the user's. */
gboolean strata_object_is_system (const StrataObject *object);
gboolean strata_object_is_openmp (const StrataObject *object);
