#include "record/launch.h"

#include "record/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

static const int passed_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGTSTP, SIGCONT };

static volatile sig_atomic_t signal_target;
static volatile sig_atomic_t was_signalled;
static volatile sig_atomic_t is_suspending;

char *
strata_launch_find_library (gboolean with_heap, GError **error)
{
  static const char *const places[] = { "../record/preload", STRATA_PRELOAD_FROM_BINDIR };
  const char *name = with_heap ? "libstrata-record-heap.so" : "libstrata-record.so";
  g_autofree char *self = realpath ((const char *) getauxval (AT_EXECFN), NULL); /* /proc/self/exe may be ld.so */
  g_autofree char *folder = g_path_get_dirname (self != NULL ? self : ".");
  g_autofree char *path = NULL;
  g_autofree char *shown = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *relative = g_build_filename (folder, places[i], name, NULL);

      g_free (path);
      path = g_canonicalize_filename (relative, NULL);
      if (access (path, R_OK) == 0)
        return g_steal_pointer (&path);
    }
  shown = g_filename_display_name (path);
  g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOENT, _ ("Cannot find “%s”. Install Strata again."), shown);
  return NULL;
}

static char **
add_preload (char **environment, const char *library, int channel_id)
{
  const char *others = g_environ_getenv (environment, "LD_PRELOAD");
  const char *sanitizer = g_environ_getenv (environment, "ASAN_OPTIONS");
  g_autofree char *channel = g_strdup_printf ("%d:%d", channel_id, getpid ());
  /* The loader splits the list at these, and knows no quoting. */
  g_autofree char *name = strpbrk (library, " :$") == NULL
                              ? g_strdup (library)
                              : g_strdup_printf ("/proc/%d/fd/%d", getpid (), open (library, O_RDONLY | O_CLOEXEC));
  g_autofree char *preload = g_strjoin (":", name, others, NULL);
  /* Otherwise a program built with AddressSanitizer refuses to start after another library. */
  g_autofree char *options = g_strjoin (":", "verify_asan_link_order=0", sanitizer, NULL);

  environment = g_environ_setenv (environment, "LD_PRELOAD", preload, TRUE);
  environment = g_environ_setenv (environment, "ASAN_OPTIONS", options, TRUE);
  return g_environ_setenv (environment, STRATA_CHANNEL_VARIABLE, channel, TRUE);
}

/* g_spawn_async() would reset signals that the user chose to ignore, as with nohup. Returns an errno. */
static int
fork_and_exec (char **command, char **environment, int *pid)
{
  int report[2], code = 0;

  if (pipe2 (report, O_CLOEXEC) != 0)
    return errno;
  *pid = fork ();
  if (*pid == 0)
    {
      environ = environment;
      execvp (command[0], command);
      code = errno;
      (void) !write (report[1], &code, sizeof code);
      _exit (127);
    }
  code = *pid < 0 ? errno : 0;
  close (report[1]);
  if (*pid > 0)
    strata_launch_catch_signals (*pid);
  if (*pid > 0 && TEMP_FAILURE_RETRY (read (report[0], &code, sizeof code)) > 0)
    waitpid (*pid, NULL, 0);
  close (report[0]);
  return code;
}

static char **
change_environment (char **changes)
{
  char **environment = g_get_environ ();

  for (guint i = 0; changes != NULL && changes[i] != NULL; i++)
    {
      g_auto (GStrv) parts = g_strsplit (changes[i], "=", 2);

      environment = g_environ_setenv (environment, parts[0], parts[1], TRUE);
    }
  return environment;
}

int
strata_launch (char **command, char **variables, const char *library, int channel_id, GError **error)
{
  g_auto (GStrv) environment = library != NULL ? add_preload (change_environment (variables), library, channel_id)
                                               : change_environment (variables);
  g_autofree char *shown = g_filename_display_name (command[0]);
  int pid = 0;
  int code = fork_and_exec (command, environment, &pid);

  if (code == 0)
    return pid;
  /* execvp() also blames permissions for a folder in PATH that it could not search. */
  if (code == EACCES && strchr (command[0], '/') == NULL)
    code = ENOENT;
  g_set_error (error, G_SPAWN_ERROR, code == ENOENT ? G_SPAWN_ERROR_NOENT : G_SPAWN_ERROR_FAILED,
               _ ("Cannot run “%s”: %s."), shown, g_strerror (code));
  return 0;
}

static void
pass_signal (int number, siginfo_t *info, void *context)
{
  int saved_errno = errno;
  /* The terminal sends these to the whole foreground group, so the command has them already. */
  gboolean is_from_keyboard =
      info->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT || number == SIGTSTP);

  if (number == SIGTSTP || number == SIGCONT)
    is_suspending = number == SIGTSTP;
  else
    was_signalled = TRUE;
  if (signal_target > 0 && !is_from_keyboard && info->si_pid != signal_target)
    kill (signal_target, number);
  errno = saved_errno;
}

static void
wake_up (int number)
{
}

void
strata_launch_catch_signals (int pid)
{
  struct sigaction pass = { .sa_sigaction = pass_signal, .sa_flags = SA_SIGINFO | SA_RESTART };

  signal_target = pid;
  for (guint i = 0; i < G_N_ELEMENTS (passed_signals); i++)
    sigaction (passed_signals[i], &pass, NULL);
  sigaction (SIGCHLD, &(struct sigaction){ .sa_handler = wake_up, .sa_flags = SA_RESTART | SA_NOCLDSTOP }, NULL);
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN);
}

gboolean
strata_launch_was_signalled (void)
{
  return was_signalled;
}

gboolean
strata_launch_is_suspending (void)
{
  return is_suspending;
}
