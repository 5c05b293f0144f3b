#include "record/stand-in.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct _StrataStandIn
{
  int pid;
  int pipe;              /* of siginfo_t, from the stand-in */
  volatile int *command; /* its pid, in memory that both share */
  gboolean is_stopped;
  gboolean is_gone;
};

static void
send_like (int pid, const siginfo_t *info)
{
  if (info->si_code == SI_QUEUE && pid > 0)
    sigqueue (pid, info->si_signo, info->si_value);
  else
    kill (pid, info->si_signo);
}

/* Returns TRUE once @awaited has ended. Descendants come to this process only if the recorder has died. */
static gboolean
collect (int awaited, int *wait_status)
{
  for (int pid, status; (pid = waitpid (-1, &status, WNOHANG)) != 0;)
    if (pid == awaited || pid < 0)
      {
        *wait_status = pid == awaited ? status : *wait_status;
        return TRUE;
      }
  return FALSE;
}

/* @fd is -1 if @child is the command itself. */
static void
wait_and_pass_signals (int child, int fd, int *wait_status)
{
  siginfo_t info;
  sigset_t all;

  sigfillset (&all);
  while (!collect (child, wait_status))
    {
      if (sigwaitinfo (&all, &info) < 0 || info.si_signo == SIGCHLD
          || (info.si_code <= 0 && (info.si_pid == child || info.si_pid == getpid ())))
        continue;
      if (fd >= 0 && write (fd, &info, sizeof info) > 0)
        kill (child, SIGCHLD);
      else if (fd < 0 && info.si_code != SI_KERNEL)
        send_like (child, &info);
    }
}

static void
stand_in (int recorder, int fd, const volatile int *command, int *wait_status, GError **error)
{
  wait_and_pass_signals (recorder, fd, wait_status);
  if (*command == 0)
    return;
  g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
               _ ("The recorder died while the command ran, so the recording ends early."));
  *wait_status = 0;
  wait_and_pass_signals (*command, -1, wait_status);
}

StrataStandIn *
strata_stand_in_split (int unwanted_fd, int *wait_status, GError **error)
{
  StrataStandIn self = { getpid () };
  int fds[2] = { -1, -1 }, recorder = -1;

  self.command = mmap (NULL, sizeof *self.command, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  fflush (NULL);
  if (self.command == MAP_FAILED || pipe2 (fds, O_CLOEXEC | O_NONBLOCK) != 0 || (recorder = fork ()) < 0)
    {
      g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (errno), _ ("Cannot start the recorder: %s."),
                   g_strerror (errno));
      return NULL;
    }
  close (fds[recorder == 0]);
  if (recorder == 0)
    {
      /* Otherwise “killall strata” would look like a signal to the whole group. */
      prctl (PR_SET_NAME, "recorder");
      prctl (PR_SET_PDEATHSIG, SIGCHLD);
      self.pipe = fds[0];
      return g_memdup2 (&self, sizeof self);
    }
  if (unwanted_fd >= 0)
    close (unwanted_fd);
  stand_in (recorder, fds[1], self.command, wait_status, error);
  close (fds[1]);
  return NULL;
}

void
strata_stand_in_free (StrataStandIn *self)
{
  close (self->pipe);
  g_free (self);
}

void
strata_stand_in_set_command (StrataStandIn *self, int pid)
{
  *self->command = pid;
}

/* The recorder keeps all signals blocked, so one that it has got is still pending. */
static gboolean
was_sent_to_group (const siginfo_t *info)
{
  siginfo_t own;
  sigset_t one;

  sigemptyset (&one);
  sigaddset (&one, info->si_signo);
  while (sigtimedwait (&one, &own, &(struct timespec){ 0 }) > 0)
    if (own.si_code == info->si_code && own.si_pid == info->si_pid)
      return TRUE;
  return FALSE;
}

/* The kernel drops a pending signal to stop when one to continue comes, and the other way round. */
static gboolean
is_overtaken (int number)
{
  sigset_t pending;

  sigpending (&pending);
  if (number == SIGCONT)
    return sigismember (&pending, SIGTSTP) || sigismember (&pending, SIGTTIN) || sigismember (&pending, SIGTTOU);
  return (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU) && sigismember (&pending, SIGCONT);
}

static void
pass_signal (int command, const siginfo_t *info)
{
  gboolean is_for_group = was_sent_to_group (info);

  /* Started by a shell, the command would have led the group. So a group that it has made since counts as the same. */
  if (is_for_group && getpgid (command) == command)
    send_like (-command, info);
  else if (!is_for_group && info->si_pid != command && !is_overtaken (info->si_signo))
    send_like (command, info);
}

static void
mirror_stop (StrataStandIn *self)
{
  siginfo_t info = { 0 };

  if (*self->command != 0)
    waitid (P_PID, *self->command, &info, WSTOPPED | WNOHANG | WNOWAIT);
  if (info.si_code == CLD_TRAPPED || (info.si_pid != 0) == self->is_stopped)
    return;
  self->is_stopped = info.si_pid != 0;
  kill (self->pid, self->is_stopped ? SIGSTOP : SIGCONT);
}

gboolean
strata_stand_in_serve (StrataStandIn *self)
{
  gboolean is_end_wanted = FALSE;
  siginfo_t info;
  gssize length;

  while ((length = read (self->pipe, &info, sizeof info)) > 0)
    if (*self->command != 0)
      pass_signal (*self->command, &info);
    else
      is_end_wanted |=
          info.si_signo == SIGINT || info.si_signo == SIGTERM || info.si_signo == SIGHUP || info.si_signo == SIGQUIT;
  self->is_gone = length == 0;
  if (!self->is_gone)
    mirror_stop (self);
  return is_end_wanted;
}

gboolean
strata_stand_in_is_gone (const StrataStandIn *self)
{
  return self->is_gone;
}
