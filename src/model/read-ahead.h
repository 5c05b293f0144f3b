/* Reads the symbols and source lines that the first rows of a table need, before those rows are shown. */
#pragma once

#include "analysis/table/order.h"

/* Formats the texts of the first rows and discards them. Call it in a job, so that the main thread does not wait for
 * those files. */
void strata_order_read_ahead (const StrataOrder *order, GCancellable *cancellable);
