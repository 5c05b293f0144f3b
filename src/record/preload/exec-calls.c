/* The calls that run another program. Its loader complains aloud of a library that it cannot preload, as after a chroot
 * or a change of user, so this one then takes itself out of the environment. */
#include "record/channel/proc-text.h"
#include "record/preload/send.h"
#include "record/preload/waits.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRELOAD_PREFIX "LD_PRELOAD="

/* Returns UNKNOWN if the library can be loaded. @path is the program's, or NULL if that is not known. Adds what it read
 * to *@own_bytes. */
static StrataObstacle
find_obstacle_to_loading (const char *path, int64_t *own_bytes)
{
  StrataObstacle obstacle = check_own_file ();
  char start[EI_CLASS + 2] = "";

  if (own_path == NULL || obstacle != STRATA_OBSTACLE_UNKNOWN)
    return obstacle;
  if (path != NULL && !is_confined && SYSTEM_CALL (faccessat, AT_FDCWD, path, X_OK) == 0)
    *own_bytes += (int64_t) read_file (path, start, sizeof start);
  return strata_skip_prefix (start, ELFMAG) != NULL && start[EI_CLASS] == ELFCLASS32 ? STRATA_OBSTACLE_32_BIT
                                                                                     : STRATA_OBSTACLE_UNKNOWN;
}

/* The program may be over before the recorder can find out. */
static NOINLINE StrataObstacle
foresee_obstacle (const char *path, char *const *environment)
{
  struct statx status;

  if (path != NULL && is_readable ((uintptr_t) path) && examine_file (AT_FDCWD, path, &status) == 0
      && (status.stx_mode & (S_ISUID | S_ISGID)))
    return STRATA_OBSTACLE_PRIVILEGED;
  for (; environment != NULL && *environment != NULL; environment++)
    if (strata_skip_prefix (*environment, STRATA_CHANNEL_VARIABLE "=") != NULL)
      return STRATA_OBSTACLE_UNKNOWN;
  return STRATA_OBSTACLE_ENVIRONMENT;
}

/* Copies a setting of LD_PRELOAD without this library. @to may be @from. */
static void
copy_without_library (char *to, const char *from)
{
  char previous = '\0';

  for (;; from++)
    {
      const char *after =
          previous == '=' || previous == ':' || previous == ' ' ? strata_skip_prefix (from, own_path) : NULL;

      if (after != NULL && (*after == ':' || *after == ' ' || *after == '\0'))
        from = after + (*after != '\0');
      if ((*to++ = previous = *from) == '\0')
        return;
    }
}

static size_t
measure_environment (char *const *environment)
{
  size_t size = sizeof (char *);

  for (; environment != NULL && *environment != NULL; environment++)
    size +=
        sizeof (char *)
        + (strata_skip_prefix (*environment, PRELOAD_PREFIX) != NULL ? measure_text (*environment, SIZE_MAX) + 1 : 0);
  return size;
}

static char *const *
copy_environment (char *const *environment, void *room)
{
  char **copy = room, *text;
  size_t n = 0;

  while (environment != NULL && environment[n] != NULL)
    n++;
  text = (char *) (copy + n + 1);
  for (size_t i = 0; i < n; i++)
    {
      copy[i] = environment[i];
      if (strata_skip_prefix (environment[i], PRELOAD_PREFIX) == NULL)
        continue;
      copy_without_library (text, environment[i]);
      copy[i] = text;
      text += measure_text (text, SIZE_MAX) + 1;
    }
  copy[n] = NULL;
  return copy;
}

/* Replaces `environment` by a copy on the stack if the library must stay out. */
#define FIT_ENVIRONMENT(path)                                                                                          \
  int64_t own_bytes = 0;                                                                                               \
  bool is_traced = is_recording ();                                                                                    \
  StrataObstacle obstacle = find_obstacle_to_loading (path, &own_bytes);                                               \
                                                                                                                       \
  if (obstacle != STRATA_OBSTACLE_UNKNOWN)                                                                             \
  environment = copy_environment (environment, __builtin_alloca (measure_environment (environment)))

/* A process that is being stopped when it runs a set-user-id program would not get that user's rights. */
#define EXEC_BODY(name, path, invocation)                                                                              \
  FIT_ENVIRONMENT (path);                                                                                              \
  Call call;                                                                                                           \
  int result;                                                                                                          \
                                                                                                                       \
  if (!is_traced || !begin_call (&call, STRATA_WAIT_NONE, STRATA_ON_UNKNOWN, NULL, false))                             \
    return invocation;                                                                                                 \
  guard_call ();                                                                                                       \
  send_exec (name, obstacle != STRATA_OBSTACLE_UNKNOWN ? obstacle : foresee_obstacle (path, environment), own_bytes);  \
  result = invocation;                                                                                                 \
  end_call (&call, false);                                                                                             \
  send_copy (STRATA_MESSAGE_EXEC_FAILED, 0, NULL, 0, NULL);                                                            \
  return result

static const char *
unless_searched (const char *name)
{
  for (const char *letter = name; *letter != '\0'; letter++)
    if (*letter == '/')
      return name;
  return NULL;
}

WRAP (int, execve, (const char *path, char *const *arguments, char *const *environment))
{
  EXEC_BODY (path, path, NEXT (execve) (path, arguments, environment));
}

WRAP (int, execvpe, (const char *name, char *const *arguments, char *const *environment))
{
  EXEC_BODY (name, unless_searched (name), NEXT (execvpe) (name, arguments, environment));
}

WRAP (int, fexecve, (int fd, char *const *arguments, char *const *environment))
{
  EXEC_BODY (NULL, NULL, NEXT (fexecve) (fd, arguments, environment));
}

WRAP (int, execveat, (int at, const char *path, char *const *arguments, char *const *environment, int flags))
{
  EXEC_BODY (path, NULL, NEXT (execveat) (at, path, arguments, environment, flags));
}

WRAP (int, execv, (const char *path, char *const *arguments))
{
  char *const *environment = environ;

  EXEC_BODY (path, path,
             environment == environ ? NEXT (execv) (path, arguments) : NEXT (execve) (path, arguments, environment));
}

WRAP (int, execvp, (const char *name, char *const *arguments))
{
  char *const *environment = environ;

  EXEC_BODY (name, unless_searched (name),
             environment == environ ? NEXT (execvp) (name, arguments) : NEXT (execvpe) (name, arguments, environment));
}

/* Declares `arguments`, the list that starts with `first`, and leaves `list` after its end. */
#define COLLECT_ARGUMENTS                                                                                              \
  va_list list;                                                                                                        \
  size_t n = 1;                                                                                                        \
  char **arguments;                                                                                                    \
                                                                                                                       \
  va_start (list, first);                                                                                              \
  for (const char *argument = first; argument != NULL; argument = va_arg (list, const char *))                         \
    n++;                                                                                                               \
  va_end (list);                                                                                                       \
  arguments = __builtin_alloca (n * sizeof *arguments);                                                                \
  va_start (list, first);                                                                                              \
  for (size_t i = 0; i < n; i++)                                                                                       \
  arguments[i] = i == 0 ? (char *) first : va_arg (list, char *)

WRAP_PASSING (int, execl, (const char *path, const char *first, ...))
{
  COLLECT_ARGUMENTS;
  va_end (list);
  return wrap_execv (path, arguments);
}

WRAP_PASSING (int, execlp, (const char *name, const char *first, ...))
{
  COLLECT_ARGUMENTS;
  va_end (list);
  return wrap_execvp (name, arguments);
}

WRAP_PASSING (int, execle, (const char *path, const char *first, ...))
{
  COLLECT_ARGUMENTS;
  char *const *environment = va_arg (list, char *const *);
  va_end (list);
  return wrap_execve (path, arguments, environment);
}

/* The caller waits until its child has got as far as the exec. */
#define SPAWN(name, path)                                                                                              \
  WRAP (int, name,                                                                                                     \
        (pid_t * pid, const char *program, const void *actions, const void *attributes, char *const *arguments,        \
         char *const *environment))                                                                                    \
  {                                                                                                                    \
    FIT_ENVIRONMENT (path);                                                                                            \
    if (is_traced && own_bytes > 0)                                                                                    \
      send_counters (own_bytes);                                                                                       \
    REPORT_WAKE (STRATA_ON_NEW_PROCESS, 0, false, 1);                                                                  \
    WAIT_BODY (NEXT (name) (pid, program, actions, attributes, arguments, environment), CHILD, CHILD_EXEC, NULL,       \
               false, wait.detail = result == 0 && pid != NULL ? *pid : 0);                                            \
  }

/* clang-format off */
SPAWN (posix_spawn, program)
SPAWN (posix_spawnp, unless_searched (program))
/* clang-format on */

/* For the calls that give a shell the process's own environment. */
static void
fit_own_environment (void)
{
  int64_t own_bytes = 0;

  if (environ == NULL || find_obstacle_to_loading (NULL, &own_bytes) == STRATA_OBSTACLE_UNKNOWN)
    return;
  for (char **variable = environ; *variable != NULL; variable++)
    if (strata_skip_prefix (*variable, PRELOAD_PREFIX) != NULL)
      copy_without_library (*variable, *variable);
}

WRAP (int, system, (const char *command))
{
  fit_own_environment ();
  REPORT_WAKE (STRATA_ON_NEW_PROCESS, 0, false, 1);
  WAIT_BODY (NEXT (system) (command), CHILD, CHILD_END, NULL, false, );
}

WRAP (FILE *, popen, (const char *command, const char *mode))
{
  fit_own_environment ();
  REPORT_WAKE (STRATA_ON_NEW_PROCESS, 0, false, 1);
  WAIT_BODY (NEXT (popen) (command, mode), CHILD, CHILD_EXEC, NULL, false, );
}
