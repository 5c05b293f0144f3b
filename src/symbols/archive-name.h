/* Names the copies of files in a recording's archive, as gprofng does. */
#pragma once

#include <glib.h>

/* The name under which gprofng keeps a copy of @path in an experiment's archives folder. */
char *strata_archive_name (const char *path);
