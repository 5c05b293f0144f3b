/* Stacks of running threads. Each has a timer on its own CPU time, whose signal the kernel raises only on the
 * way back to user code, so that it never interrupts a system call. */
#include "record/preload/preload.h"

#include <signal.h>
#include <ucontext.h>

#define TICK_SIGNAL 61
#define FIRST_TICK_NS 100000
#define TICK_NS 3000000

/* The calling thread's CPU time as the kernel's tick counts it: in all, and in user mode. */
#define CLOCK_THREAD_TICKS ((clockid_t) -4)
#define CLOCK_THREAD_USER_TICKS ((clockid_t) -3)

static bool is_installed;
/* What the program believes that the signal does. */
static struct sigaction program_action;

WRAP (int, sigaction, (int number, const struct sigaction *action, struct sigaction *old))
{
  struct sigaction previous = program_action;

  if (number != TICK_SIGNAL || !is_installed)
    return NEXT (sigaction) (number, action, old);
  if (action != NULL && is_recording ())
    program_action = *action;
  if (old != NULL)
    *old = previous;
  return 0;
}

WRAP (sighandler_t, signal, (int number, sighandler_t handler))
{
  struct sigaction action = { .sa_handler = handler };

  if (number != TICK_SIGNAL || !is_installed)
    return NEXT (signal) (number, handler);
  wrap_sigaction (number, &action, &action);
  return action.sa_handler;
}

/* A blocked tick would stay pending, and then end a sigwait() or ppoll(). */
static const sigset_t *
without_tick (int how, const sigset_t *set, sigset_t *copy)
{
  if (set == NULL || how == SIG_UNBLOCK || !is_installed)
    return set;
  *copy = *set;
  sigdelset (copy, TICK_SIGNAL);
  return copy;
}

WRAP (int, sigprocmask, (int how, const sigset_t *set, sigset_t *old))
{
  sigset_t copy;

  return NEXT (sigprocmask) (how, without_tick (how, set, &copy), old);
}

WRAP (int, pthread_sigmask, (int how, const sigset_t *set, sigset_t *old))
{
  sigset_t copy;

  return NEXT (pthread_sigmask) (how, without_tick (how, set, &copy), old);
}

static void
pass_to_program (int number, siginfo_t *info, void *context)
{
  if (program_action.sa_handler == SIG_DFL)
    {
      NEXT (sigaction) (number, &program_action, NULL);
      raise (number);
    }
  else if (program_action.sa_handler != SIG_IGN)
    program_action.sa_sigaction (number, info, context);
}

/* Time in the C library beneath a wrapper goes to the wrapper, as it does when the thread is blocked there. */
static void
skip_to_wrapper (StrataRegisters *registers)
{
  const StrataCall *call = self.call;

  if ((uintptr_t) call > registers->sp && registers->sp >= self.stack_low && (uintptr_t) (call + 1) <= self.stack_high
      && strata_call_is_current (call, (uintptr_t) call, registers->sp))
    *registers = call->registers;
}

/* One signal can stand for several of the kernel's ticks, in either mode, or for none that it counted. Where they are
 * mixed, what the verdict rounds off is carried over, so that neither mode is favoured. */
static bool
were_ticks_in_kernel (void)
{
  int64_t all = strata_clock_read (CLOCK_THREAD_TICKS) - self.all_ticks;
  int64_t user = strata_clock_read (CLOCK_THREAD_USER_TICKS) - self.user_ticks;

  self.all_ticks += all;
  self.user_ticks += user;
  if (user > 0 && user < all)
    {
      self.system_owed += all - user;
      self.was_in_kernel = 2 * self.system_owed > all;
      self.system_owed -= self.was_in_kernel ? all : 0;
    }
  else if (all > 0)
    self.was_in_kernel = user == 0;
  return self.was_in_kernel;
}

static void
send_tick (const ucontext_t *context)
{
  const greg_t *saved = context->uc_mcontext.gregs;
  StrataRegisters registers = { saved[REG_RIP], saved[REG_RSP], saved[REG_RBP] };
  /* The kernel takes a tick that falls due as it leaves a system call for one in user mode. */
  bool has_just_returned = saved[REG_RCX] == saved[REG_RIP];
  /* Tracing a call counts with the call, so that User CPU stays the program's own. */
  StrataTickMessage body = { .in_kernel = were_ticks_in_kernel () || has_just_returned || self.reports_io };

  self.reports_io = false; /* a handler may have jumped out of the report */
  skip_to_wrapper (&registers);
  send_message (&(Outgoing){ STRATA_MESSAGE_TICK, strata_clock_now (), &body, sizeof body, NULL, &registers });
}

static void
handle_tick (int number, siginfo_t *info, void *context)
{
  int saved_errno = errno;

  if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &program_action)
    pass_to_program (number, info, context);
  else if (channel->closed)
    stop_ticks ();
  else
    send_tick (context);
  errno = saved_errno;
}

void
install_tick_handler (void)
{
  struct sigaction action = { .sa_sigaction = handle_tick, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK };

  sigfillset (&action.sa_mask);
  is_installed = NEXT (sigaction) (TICK_SIGNAL, &action, &program_action) == 0;
}

void
start_ticks (void)
{
  const struct itimerspec period = { { 0, TICK_NS }, { 0, FIRST_TICK_NS } };
  struct sigevent event = {
    .sigev_notify = SIGEV_THREAD_ID,
    .sigev_signo = TICK_SIGNAL,
    .sigev_value.sival_ptr = &program_action,
    ._sigev_un._tid = self.tid,
  };
  sigset_t tick;

  sigemptyset (&tick);
  sigaddset (&tick, TICK_SIGNAL);
  NEXT (pthread_sigmask) (SIG_UNBLOCK, &tick, NULL);
  self.all_ticks = strata_clock_read (CLOCK_THREAD_TICKS);
  self.user_ticks = strata_clock_read (CLOCK_THREAD_USER_TICKS);
  self.has_timer = is_installed && syscall (SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &self.timer) == 0;
  if (self.has_timer)
    syscall (SYS_timer_settime, self.timer, 0, &period, NULL);
}

void
stop_ticks (void)
{
  if (self.has_timer)
    syscall (SYS_timer_delete, self.timer);
  self.has_timer = false;
}
