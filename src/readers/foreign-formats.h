/* Knows the files of other profilers and tracers that Strata does not read, so that an error can say what to do. */
#pragma once

#include <glib.h>

/* A translated sentence or two that begin "It is", or NULL if the file is of no known kind. */
const char *strata_describe_foreign_file (const char *path);
