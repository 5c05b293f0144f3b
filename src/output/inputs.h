/* The files and folders that a command reads, which its output must leave alone. */
#pragma once

#include "analysis/query/query.h"

/* Paths, as strings that the array owns. */
typedef GPtrArray StrataInputs;

/* Lists the files and folders that the profiles of @queries were read from, and their binaries. */
StrataInputs *strata_inputs_new (StrataQuery *const *queries, guint n_queries);
/* Returns the input that @path is or lies in, even by another name or through a link, or else NULL. @path need not
 * exist. */
const char *strata_inputs_find (const StrataInputs *self, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataInputs, g_ptr_array_unref)
