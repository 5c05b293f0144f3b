/* What the launchers of MPI jobs, such as mpirun and srun, tell a process through its environment. */
#pragma once

#include <glib.h>

typedef struct
{
  guint rank;
  guint n_ranks;        /* 0 if the launcher does not tell */
  const char *variable; /* that gave the rank */
} StrataRank;

/* Returns FALSE unless @environment is that of a rank. */
gboolean strata_find_rank (char **environment, StrataRank *rank);
/* The same for a running process. One that has only inherited the recorder's own rank does not count. */
gboolean strata_find_rank_of_process (int pid, StrataRank *rank);
/* For a recorder that is a rank itself: a text that is the same in all ranks of its job, on any host. */
char *strata_describe_own_job (const StrataRank *rank);
