/* Finds the files that are installed with the program. */
#pragma once

#include <glib.h>

/* Looks relative to the program first, so that the build tree and a moved installation both work. */
char *strata_find_data_file (const char *name);
/* The path of the example recording. */
char *strata_find_example (void);
