/* The threads of versions 2 and 3, which know a thread by its rank and its number. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* A thread as versions 2 and 3 name it. */
HpcThread hpc_numbered_thread (HpcDatabase *database, guint32 rank, guint32 number);
/* Forgets the ranks if all are 0, as they are without MPI. */
void hpc_drop_lone_rank (HpcDatabase *database);
/* Warns if the threads' values at the root, which @value_table holds, do not come to those of the summary. */
void hpc_check_thread_totals (HpcDatabase *database, const HpcValueTable *value_table);
