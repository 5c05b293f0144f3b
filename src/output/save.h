/* Writes a file so that it is either whole or not there. */
#pragma once

#include "profile/error.h"

#include <stdio.h>

typedef gboolean (*StrataSaveFunc) (FILE *stream, gpointer data, GError **error);

/* Lets @func write a temporary file, which then takes the place of @path. Replaces only a regular file, and none that
 * belongs to a recording. */
gboolean strata_save (const char *path, StrataSaveFunc func, gpointer data, GError **error);
