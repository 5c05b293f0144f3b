#include "record/tracking/launchers.h"

#include "format/observations.h"
#include "record/channel/proc-text.h"
#include "record/tracking/proc.h"

#include <unistd.h>

#define MOST_ANCESTORS 32

/* MPI's own come first: mpirun may start its helpers through srun, and the ranks then inherit their numbers. */
static const struct
{
  const char *rank;
  const char *size; /* NULL if the launcher does not tell it */
  const char *sign; /* another variable that must be set, or NULL */
  gboolean is_slurms;
} variables[] = {
  { "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE" },
  { "PMI_RANK", "PMI_SIZE" },
  { "PMI_ID", NULL, "PMI_PORT" },
  { "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE" },
  { "FLUX_TASK_RANK", "FLUX_JOB_SIZE" },
  { "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", NULL, TRUE },
  { "SLURM_PROCID", "SLURM_NTASKS", "SLURM_STEP_ID", TRUE },
  { "PMIX_RANK" },
};

static gboolean
get_number (char **environment, const char *name, guint64 *number)
{
  const char *value = g_environ_getenv (environment, name);

  return value != NULL && g_ascii_string_to_unsigned (value, 10, 0, STRATA_MAX_RANKS - 1, number, NULL);
}

/* Slurm numbers shells too. A batch script has no step, that of salloc has a step with a reserved id, and that of
 * “srun --pty” has a terminal. */
static gboolean
is_slurm_shell (char **environment)
{
  guint64 step;

  return g_environ_getenv (environment, "SLURM_PTY_PORT") != NULL
         || (g_environ_getenv (environment, "SLURM_STEP_ID") != NULL
             && !get_number (environment, "SLURM_STEP_ID", &step));
}

gboolean
strata_find_rank (char **environment, StrataRank *rank)
{
  for (guint i = 0; i < G_N_ELEMENTS (variables); i++)
    {
      guint64 number, size = 0;

      if (!get_number (environment, variables[i].rank, &number)
          || (variables[i].size != NULL && !(get_number (environment, variables[i].size, &size) && number < size))
          || (variables[i].sign != NULL && g_environ_getenv (environment, variables[i].sign) == NULL))
        continue;
      /* A step of one task is the usual way to run any command on a cluster. */
      if (variables[i].is_slurms && (size == 1 || is_slurm_shell (environment)))
        continue;
      *rank = (StrataRank){ number, size, variables[i].rank };
      return TRUE;
    }
  return FALSE;
}

gboolean
strata_find_rank_of_process (int pid, StrataRank *rank)
{
  gsize length = 0;
  g_autofree char *text = strata_proc_read (pid, "environ", &length);
  g_autoptr (GPtrArray) environment = g_ptr_array_new ();
  StrataRank own;

  for (gsize at = 0; at < length; at += strlen (text + at) + 1)
    g_ptr_array_add (environment, text + at);
  g_ptr_array_add (environment, NULL);
  return strata_find_rank ((char **) environment->pdata, rank)
         && !(strata_find_rank (environ, &own) && own.rank == rank->rank && own.n_ranks == rank->n_ranks
              && g_str_equal (own.variable, rank->variable));
}

/* MPICH's launcher puts no id of the job into the environment. Its helper on each host has the launcher's address. */
static char *
find_launcher_address (void)
{
  static const char option[] = " --control-port ";

  for (int pid = getppid (), depth = 0; pid > 1 && depth < MOST_ANCESTORS; depth++)
    {
      g_autofree char *command = strata_proc_read_command (pid);
      g_autofree char *status = strata_proc_read (pid, "status", NULL);
      const char *found = command != NULL && strstr (command, "pmi_proxy") != NULL ? strstr (command, option) : NULL;

      if (found != NULL)
        return g_strndup (found + strlen (option), strcspn (found + strlen (option), " "));
      pid = status != NULL ? (int) strata_proc_value (status, "PPid:") : 0;
    }
  return NULL;
}

static void
append_variable (GString *text, const char *name)
{
  if (g_getenv (name) != NULL)
    g_string_append_printf (text, "%s=%s\n", name, g_getenv (name));
}

char *
strata_describe_own_job (const StrataRank *rank)
{
  static const char *const ids[] = { "PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid",
                                     "PMI_JOBID",      "I_MPI_HYDRA_UUID",
                                     "PALS_APID",      "FLUX_JOB_ID" };
  g_autofree char *address = g_str_has_prefix (rank->variable, "PMI_") ? find_launcher_address () : NULL;
  GString *text = g_string_new (NULL);

  g_string_printf (text, "ranks=%u\n", rank->n_ranks);
  if (address != NULL)
    g_string_append_printf (text, "launcher=%s\n", address);
  for (guint i = 0; address == NULL && i < G_N_ELEMENTS (ids); i++)
    append_variable (text, ids[i]);
  /* Under mpirun, the ranks on its own host may be in no step of Slurm's while the others are. */
  if (address == NULL && !g_str_has_prefix (rank->variable, "OMPI_") && !g_str_has_prefix (rank->variable, "PMIX_"))
    {
      append_variable (text, "SLURM_JOB_ID");
      append_variable (text, "SLURM_STEP_ID");
    }
  return g_string_free (text, FALSE);
}
