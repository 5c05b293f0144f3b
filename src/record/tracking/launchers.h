/* What the launchers of MPI jobs, such as mpirun and srun, tell a process through its environment. */
#pragma once

#include <glib.h>

typedef struct
{
  guint rank;
  guint n_ranks;
} StrataRank;

/* Returns FALSE unless @environment is that of a rank, in a job that has several. */
gboolean strata_find_rank (char **environment, StrataRank *rank);
/* The same for a running process. */
gboolean strata_find_rank_of_process (int pid, StrataRank *rank);
/* For a recorder that is a rank itself: a text that is the same in all ranks of its job, on any host. */
char *strata_describe_own_job (const StrataRank *rank);
