#include "record/launch.h"

#include "record/channel/channel.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void
strata_inheritance_take (StrataInheritance *self)
{
  sigset_t all;

  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &self->blocked);
  sigaction (SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &self->child_action);
  self->umask = umask (0077);
  getrlimit (RLIMIT_NOFILE, &self->descriptors);
  setrlimit (RLIMIT_NOFILE, &(struct rlimit){ self->descriptors.rlim_max, self->descriptors.rlim_max });
}

static void
pass_on (const StrataInheritance *self)
{
  sigaction (SIGCHLD, &self->child_action, NULL);
  umask (self->umask);
  setrlimit (RLIMIT_NOFILE, &self->descriptors);
  pthread_sigmask (SIG_SETMASK, &self->blocked, NULL);
}

/* The loader splits the list at these, and knows no quoting. */
static char *
name_for_loader (const char *path)
{
  return strpbrk (path, " :$") == NULL
             ? g_strdup (path)
             : g_strdup_printf ("/proc/%d/fd/%d", getpid (), open (path, O_RDONLY | O_CLOEXEC));
}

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
        return name_for_loader (path);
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
  g_autofree char *preload = g_strjoin (":", library, others, NULL);
  /* Otherwise a program built with AddressSanitizer refuses to start after another library. */
  g_autofree char *options = g_strjoin (":", "verify_asan_link_order=0", sanitizer, NULL);

  environment = g_environ_setenv (environment, "LD_PRELOAD", preload, TRUE);
  environment = g_environ_setenv (environment, "ASAN_OPTIONS", options, TRUE);
  return g_environ_setenv (environment, STRATA_CHANNEL_VARIABLE, channel, TRUE);
}

/* g_spawn_async() would reset signals that the user chose to ignore, as with nohup. Returns an errno. */
static int
fork_and_exec (char **command, char **environment, const StrataInheritance *inheritance, int *pid)
{
  int report[2], code = 0;

  if (pipe2 (report, O_CLOEXEC) != 0)
    return errno;
  *pid = fork ();
  if (*pid == 0)
    {
      pass_on (inheritance);
      environ = environment;
      execvp (command[0], command);
      code = errno;
      (void) !write (report[1], &code, sizeof code);
      _exit (127);
    }
  code = *pid < 0 ? errno : 0;
  close (report[1]);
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

/* Its loader would complain aloud of the library. */
static gboolean
is_32_bit (const char *name)
{
  g_autofree char *path = g_find_program_in_path (name);
  int fd = path != NULL ? open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  char start[EI_NIDENT] = "";

  if (fd < 0)
    return FALSE;
  (void) !read (fd, start, sizeof start);
  close (fd);
  return memcmp (start, ELFMAG, SELFMAG) == 0 && start[EI_CLASS] == ELFCLASS32;
}

int
strata_launch (char **command, char **variables, const char *library, int channel_id,
               const StrataInheritance *inheritance, GError **error)
{
  g_auto (GStrv) environment = library != NULL && !is_32_bit (command[0])
                                   ? add_preload (change_environment (variables), library, channel_id)
                                   : change_environment (variables);
  g_autofree char *shown = g_filename_display_name (command[0]);
  int pid = 0;
  int code = fork_and_exec (command, environment, inheritance, &pid);

  if (code == 0)
    return pid;
  /* execvp() also blames permissions for a folder in PATH that it could not search. */
  if (code == EACCES && strchr (command[0], '/') == NULL)
    code = ENOENT;
  g_set_error (error, G_SPAWN_ERROR, code == ENOENT ? G_SPAWN_ERROR_NOENT : G_SPAWN_ERROR_FAILED,
               _ ("Cannot run “%s”: %s."), shown, g_strerror (code));
  return 0;
}
