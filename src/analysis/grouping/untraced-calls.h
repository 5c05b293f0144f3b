/* Describes the I/O that the program can do but that its collector does not see. */
#pragma once

#include "analysis/query/query.h"

/* A sentence for each collector on the untraced calls that the binaries of the query's runs import, or NULL if there
 * are none. With @file_data_only, only calls that would change a file's bytes or syncs count. */
char *strata_describe_untraced_calls (StrataQuery *query, gboolean file_data_only);
