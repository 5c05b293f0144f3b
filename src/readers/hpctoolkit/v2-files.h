/* Reads the files of version 2: a metric file and a trace file for each thread, unless hpcviewer has merged them. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* Damage becomes a warning. */
void hpc_read_v2_files (HpcDatabase *database);
