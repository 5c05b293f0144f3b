/* strata-host-job PROGRAM [ARGUMENT...] runs a recording on the host for the window in a Flatpak, and lets Stop end all
 * of it.
 *
 * Stop signals a process group, which in the sandbox holds only flatpak-spawn. That passes SIGTERM on to one process.
 * SIGKILL it cannot pass on, but once it is gone Flatpak sends SIGINT, which a program may ignore. This process takes
 * both, and sends the job's group what Stop meant. It stays outside that group, so the job's own signals miss it. */
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* These exit statuses are the same as in a shell. */
#define EXIT_CANNOT_RUN 126
#define EXIT_SIGNALLED 128

/* Returns an errno. */
static int
start_job (char **command, const sigset_t *blocked, pid_t *job)
{
  posix_spawnattr_t attributes;
  int code;

  posix_spawnattr_init (&attributes);
  posix_spawnattr_setflags (&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigmask (&attributes, blocked);
  code = posix_spawn (job, command[0], NULL, &attributes, command, environ);
  posix_spawnattr_destroy (&attributes);
  return code;
}

int
main (int argc, char **argv)
{
  sigset_t awaited, inherited;
  pid_t job;
  int code, status = 0;

  if (argc < 2)
    return EXIT_CANNOT_RUN;
  sigemptyset (&awaited);
  sigaddset (&awaited, SIGCHLD);
  sigaddset (&awaited, SIGINT);
  sigaddset (&awaited, SIGTERM);
  sigprocmask (SIG_BLOCK, &awaited, &inherited);
  code = start_job (argv + 1, &inherited, &job);
  if (code != 0)
    {
      fprintf (stderr, "strata: %s: %s\n", argv[1], strerror (code));
      return EXIT_CANNOT_RUN;
    }

  while (waitpid (job, &status, WNOHANG) == 0)
    {
      int number = sigwaitinfo (&awaited, NULL);

      if (number == SIGTERM || number == SIGINT)
        kill (-job, number == SIGTERM ? SIGTERM : SIGKILL);
    }
  return WIFSIGNALED (status) ? EXIT_SIGNALLED + WTERMSIG (status) : WEXITSTATUS (status);
}
