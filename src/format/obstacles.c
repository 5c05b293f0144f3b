#include "format/obstacles.h"

#include <glib.h>
#include <glib/gi18n-lib.h>

static const char *const causes[STRATA_N_OBSTACLES] = {
  [STRATA_OBSTACLE_UNKNOWN] = N_ ("Strata's library did not start in it"),
  [STRATA_OBSTACLE_STATIC] = N_ ("it is statically linked"),
  [STRATA_OBSTACLE_32_BIT] = N_ ("it is a 32-bit program"),
  [STRATA_OBSTACLE_PRIVILEGED] = N_ ("it is set-user-id or otherwise closed to inspection"),
  [STRATA_OBSTACLE_OTHER_USER] = N_ ("it runs as another user"),
  [STRATA_OBSTACLE_PID_NAMESPACE] = N_ ("it runs in another PID namespace"),
  [STRATA_OBSTACLE_IPC_NAMESPACE] = N_ ("it runs in another IPC namespace"),
  [STRATA_OBSTACLE_OTHER_ROOT] = N_ ("it runs in a chroot or a container that lacks Strata's library"),
  [STRATA_OBSTACLE_ENVIRONMENT] = N_ ("it was started without Strata's variables in its environment"),
  [STRATA_OBSTACLE_SECCOMP] = N_ ("it has put itself under a seccomp filter"),
  [STRATA_OBSTACLE_DEBUGGER] = N_ ("a debugger or tracer is attached to it"),
  [STRATA_OBSTACLE_LEAK_SANITIZER] = N_ ("its leak sanitizer needs ptrace for itself"),
  [STRATA_OBSTACLE_PTRACE_DENIED] = N_ ("the kernel does not allow ptrace (see kernel.yama.ptrace_scope)"),
  [STRATA_OBSTACLE_MACHINE] = N_ ("that takes perf events, or Linux 5.7 on x86-64"),
};

char *
strata_describe_untraced (const char *name, StrataObstacle obstacle)
{
  /* Translators: the second %s is a cause, such as "it is statically linked". */
  return g_strdup_printf (_ ("The calls of “%s” were not traced, because %s. Its thread states were recorded, but not "
                             "its I/O or its heap."),
                          name, _ (causes[obstacle]));
}

char *
strata_describe_unsampled (const char *name, StrataObstacle obstacle)
{
  /* Translators: the second %s is a cause, such as "it runs as another user". */
  return g_strdup_printf (_ ("“%s” has CPU time without stacks, because %s."), name, _ (causes[obstacle]));
}
