#include "record/sources/obstacles.h"

#include "record/channel/proc-text.h"
#include "record/tracking/code-map.h"

#include <errno.h>
#include <sys/auxv.h>
#include <unistd.h>

static gboolean
is_in_other_namespace (int pid, const char *name)
{
  struct stat own, other;

  return strata_proc_stat (getpid (), name, &own) == 0 && strata_proc_stat (pid, name, &other) == 0
         && own.st_ino != other.st_ino;
}

static StrataObstacle
check_identity (int tid, const char *status)
{
  const char *ids = strata_proc_find (status, "Uid:");
  gint64 real = strata_proc_number (&ids), effective = strata_proc_number (&ids);
  struct stat program;

  if (real != effective)
    return STRATA_OBSTACLE_PRIVILEGED;
  if (effective != geteuid ())
    return STRATA_OBSTACLE_OTHER_USER;
  return strata_proc_stat (tid, "exe", &program) == EACCES ? STRATA_OBSTACLE_PRIVILEGED : STRATA_OBSTACLE_UNKNOWN;
}

/* The loader preloads nothing into a program that has gained a group or a capability. */
static gboolean
is_secure (int pid)
{
  gsize length = 0;
  g_autofree gulong *pairs = (gulong *) strata_proc_read (pid, "auxv", &length);

  for (gsize i = 0; i + 1 < length / sizeof *pairs; i += 2)
    if (pairs[i] == AT_SECURE)
      return pairs[i + 1] != 0;
  return FALSE;
}

static gboolean
lacks_variables (const StrataImage *image)
{
  gsize length = 0;
  g_autofree char *text = strata_proc_read (image->pid, "environ", &length);
  gboolean has_channel = FALSE, has_library = FALSE;

  for (gsize at = 0; at < length; at += strlen (text + at) + 1)
    {
      has_channel |= g_str_has_prefix (text + at, STRATA_CHANNEL_VARIABLE "=");
      has_library |= g_str_has_prefix (text + at, "LD_PRELOAD=") && strstr (text + at, image->session->library) != NULL;
    }
  return text != NULL && !(has_channel && has_library);
}

static StrataObstacle
check_surroundings (const StrataImage *image)
{
  g_autofree char *library = g_strconcat ("root", image->session->library, NULL);
  struct stat status;

  if (is_secure (image->pid))
    return STRATA_OBSTACLE_PRIVILEGED;
  if (is_in_other_namespace (image->pid, "ns/ipc"))
    return STRATA_OBSTACLE_IPC_NAMESPACE;
  if (strata_proc_stat (image->pid, library, &status) != 0)
    return STRATA_OBSTACLE_OTHER_ROOT;
  return lacks_variables (image) ? STRATA_OBSTACLE_ENVIRONMENT : STRATA_OBSTACLE_UNKNOWN;
}

/* A process that has ended, or gone on to another program, shows other things than the image had. */
static gboolean
is_still_there (const StrataImage *image)
{
  g_autoptr (StrataMaps) maps = strata_maps_read (image->pid);

  return strata_maps_find (maps, image->stack_start) != NULL;
}

StrataObstacle
strata_find_obstacle_to_library (StrataImage *image)
{
  g_autofree char *status = strata_proc_read (image->pid, "status", NULL);
  StrataObstacle obstacle;

  /* A thread that has no memory any more has no size either. */
  if (status == NULL || strata_proc_value (status, "VmSize:") == 0)
    return STRATA_OBSTACLE_UNKNOWN;
  if (is_in_other_namespace (image->pid, "ns/pid"))
    return STRATA_OBSTACLE_PID_NAMESPACE;
  if (image->origin == STRATA_ORIGIN_FORK)
    return STRATA_OBSTACLE_UNKNOWN;
  if (!(image->traits & STRATA_TRAIT_PROGRAM))
    strata_image_read_maps (image);
  if (image->traits & (STRATA_TRAIT_STATIC | STRATA_TRAIT_32_BIT))
    return image->traits & STRATA_TRAIT_STATIC ? STRATA_OBSTACLE_STATIC : STRATA_OBSTACLE_32_BIT;
  obstacle = check_identity (image->pid, status);
  if (obstacle == STRATA_OBSTACLE_UNKNOWN && (obstacle = check_surroundings (image)) != STRATA_OBSTACLE_UNKNOWN
      && !is_still_there (image))
    return STRATA_OBSTACLE_UNKNOWN;
  return obstacle;
}

StrataObstacle
strata_find_obstacle_to_ptrace (const StrataTask *task)
{
  g_autofree char *status = strata_proc_read (task->tid, "status", NULL);
  StrataObstacle obstacle;

  if (status == NULL || strata_proc_value (status, "VmSize:") == 0)
    return STRATA_OBSTACLE_UNKNOWN;
  if (strata_proc_value (status, "TracerPid:") != 0)
    return STRATA_OBSTACLE_DEBUGGER;
  obstacle = check_identity (task->tid, status);
  return obstacle != STRATA_OBSTACLE_UNKNOWN ? obstacle : STRATA_OBSTACLE_PTRACE_DENIED;
}
