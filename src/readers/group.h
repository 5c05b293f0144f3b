/* Reads a gprofng group (*.erg): a text file that lists experiments. */
#pragma once

#include <glib.h>

/* The paths of its members, or NULL if @path is not a group. */
GPtrArray *strata_group_read (const char *path);
