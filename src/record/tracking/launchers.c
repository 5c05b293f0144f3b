#include "record/tracking/launchers.h"

#include "format/observations.h"
#include "record/channel/proc-text.h"
#include "record/tracking/proc.h"

#include <unistd.h>

#define MOST_ANCESTORS 8

/* MPI's own come first: mpirun may start its helpers through srun, and the ranks then inherit their numbers. A batch
 * script has SLURM_PROCID too, but no step. */
static const struct
{
  const char *rank;
  const char *size;
  const char *sign; /* another variable that must be set, or NULL */
} variables[] = {
  { "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE" }, { "PMI_RANK", "PMI_SIZE" },
  { "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE" },   { "FLUX_TASK_RANK", "FLUX_JOB_SIZE" },
  { "SLURM_PROCID", "SLURM_STEP_NUM_TASKS" },         { "SLURM_PROCID", "SLURM_NTASKS", "SLURM_STEP_ID" },
};

static gboolean
get_number (char **environment, const char *name, guint64 *number)
{
  const char *value = g_environ_getenv (environment, name);

  return value != NULL && g_ascii_string_to_unsigned (value, 10, 0, STRATA_MAX_RANKS, number, NULL);
}

gboolean
strata_find_rank (char **environment, StrataRank *rank)
{
  guint64 number, size;

  for (guint i = 0; i < G_N_ELEMENTS (variables); i++)
    if (get_number (environment, variables[i].rank, &number) && get_number (environment, variables[i].size, &size)
        && (variables[i].sign == NULL || g_environ_getenv (environment, variables[i].sign) != NULL))
      {
        *rank = (StrataRank){ number, size };
        return number < size && size > 1;
      }
  return FALSE;
}

gboolean
strata_find_rank_of_process (int pid, StrataRank *rank)
{
  gsize length = 0;
  g_autofree char *text = strata_proc_read (pid, "environ", &length);
  g_autoptr (GPtrArray) environment = g_ptr_array_new ();

  for (gsize at = 0; at < length; at += strlen (text + at) + 1)
    g_ptr_array_add (environment, text + at);
  g_ptr_array_add (environment, NULL);
  return strata_find_rank ((char **) environment->pdata, rank);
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
      const char *found = command != NULL ? strstr (command, option) : NULL;

      if (found != NULL)
        return g_strndup (found + strlen (option), strcspn (found + strlen (option), " "));
      pid = status != NULL ? (int) strata_proc_value (status, "PPid:") : 0;
    }
  return NULL;
}

char *
strata_describe_own_job (const StrataRank *rank)
{
  static const char *const ids[] = { "SLURM_JOB_ID", "SLURM_STEP_ID", "PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid",
                                     "FLUX_JOB_ID" };
  g_autofree char *address = find_launcher_address ();
  GString *text = g_string_new (NULL);

  g_string_printf (text, "ranks=%u\n", rank->n_ranks);
  if (address != NULL)
    g_string_append_printf (text, "launcher=%s\n", address);
  /* The ranks on mpirun's own host may be in no step of Slurm's while the others are. */
  for (guint i = address == NULL && g_getenv ("OMPI_COMM_WORLD_RANK") == NULL ? 0 : 2; i < G_N_ELEMENTS (ids); i++)
    if (g_getenv (ids[i]) != NULL)
      g_string_append_printf (text, "%s=%s\n", ids[i], g_getenv (ids[i]));
  return g_string_free (text, FALSE);
}
