/* What the recorder needs of the machine, and what it writes down about it. */
#pragma once

#include "record/store/writer.h"

/* Refuses a kernel that is too old, or that does not count the time of threads. */
gboolean strata_check_kernel (GError **error);
/* Adds the facts of the machine to @run, and writes it. */
void strata_write_run (StrataWriter *writer, StrataRunRow run);
