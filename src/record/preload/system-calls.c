/* The calls that could clash with being recorded, and syscall(), through which programs wait, wake and close too. */
#include "record/preload/descriptors.h"
#include "record/preload/waits.h"

#include <limits.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>

#define DEBUGGER_PATIENCE_NS 200000000

/* A thread has room for only one tracer. */
static void
prepare_ptrace (long request)
{
  const struct timespec pause = { 0, 100000 };
  int64_t deadline;

  if (channel == NULL || is_confined
      || (request != PTRACE_TRACEME && request != PTRACE_ATTACH && request != PTRACE_SEIZE))
    return;
  deadline = get_time () + DEBUGGER_PATIENCE_NS;
  __atomic_store_n (&channel->no_stops_until, deadline + DEBUGGER_PATIENCE_NS, __ATOMIC_SEQ_CST);
  while (__atomic_load_n (&channel->n_stops, __ATOMIC_SEQ_CST) > 0 && !channel->closed && get_time () < deadline)
    SYSTEM_CALL (nanosleep, &pause, NULL);
}

/* A filter may kill the program for any of the library's own system calls. Without a filter, the call only asks whether
 * the kernel has the feature. */
static void
prepare_seccomp (bool is_strict, long filter)
{
  if (is_strict || filter != 0)
    withdraw_for_seccomp ();
}

static void
prepare_prctl (int option, long a, long b)
{
  if (option == PR_SET_TSC && a == PR_TSC_SIGSEGV)
    avoid_vdso ();
  else if (option == PR_SET_SECCOMP)
    prepare_seccomp (a == SECCOMP_MODE_STRICT, b);
}

WRAP (long, ptrace, (int request, long pid, long address, long data))
{
  prepare_ptrace (request);
  return NEXT (ptrace) (request, pid, address, data);
}

WRAP (int, prctl, (int option, long a, long b, long c, long d))
{
  prepare_prctl (option, a, b);
  return NEXT (prctl) (option, a, b, c, d);
}

static void
forget_if_recording (long first, long last)
{
  if (is_recording ())
    forget_descriptors (first, last);
}

/* Returns what the call waits for. */
static NOINLINE StrataWaitKind
prepare_system_call (long number, long a, long b, long c)
{
  switch (number)
    {
    case SYS_futex:
      return strata_futex_get_wait_kind (b, c);
    case SYS_futex_waitv:
      return STRATA_WAIT_FUTEX;
    case SYS_close:
      forget_if_recording (a, a);
      break;
    case SYS_close_range:
      forget_if_recording (a, b);
      break;
#ifdef SYS_dup2
    case SYS_dup2:
#endif
    case SYS_dup3:
      forget_if_recording (b, b);
      break;
    case SYS_ptrace:
      prepare_ptrace (a);
      break;
    case SYS_prctl:
      prepare_prctl ((int) a, b, c);
      break;
    case SYS_seccomp:
      if (a == SECCOMP_SET_MODE_STRICT || a == SECCOMP_SET_MODE_FILTER)
        prepare_seccomp (a == SECCOMP_SET_MODE_STRICT && (int) b == 0, c);
      break;
    default:
      break;
    }
  return STRATA_WAIT_NONE;
}

static bool
is_wake (long number, long operation)
{
  const uint32_t commands = 1 << FUTEX_WAKE | 1 << FUTEX_WAKE_BITSET | 1 << FUTEX_WAKE_OP | 1 << FUTEX_REQUEUE
                            | 1 << FUTEX_CMP_REQUEUE | 1 << FUTEX_UNLOCK_PI;

  if (number == SYS_futex)
    return (uint32_t) (operation & FUTEX_CMD_MASK) < 32 && (commands >> (operation & FUTEX_CMD_MASK) & 1);
  return number == SYS_kill || number == SYS_tkill || number == SYS_tgkill;
}

static long wait_in_system_call (long number, long a, long b, long c, long d, long e, long f) WRAPPER NOINLINE;
static long wake_in_system_call (long number, long a, long b, long c, long d, long e, long f) WRAPPER NOINLINE;

/* This must end in tail calls, since a clone() returns on another stack. */
WRAP (long, syscall, (long number, long a, long b, long c, long d, long e, long f))
{
  if (prepare_system_call (number, a, b, c) != STRATA_WAIT_NONE)
    return wait_in_system_call (number, a, b, c, d, e, f);
  if (is_wake (number, b))
    return wake_in_system_call (number, a, b, c, d, e, f);
  return NEXT (syscall) (number, a, b, c, d, e, f);
}

static long
wait_in_system_call (long number, long a, long b, long c, long d, long e, long f)
{
  StrataWaitKind kind = prepare_system_call (number, a, b, c);

  WAIT_BODY_OF (NEXT (syscall) (number, a, b, c, d, e, f), kind, STRATA_ON_FUTEX, a,
                number == SYS_futex && !(b & FUTEX_PRIVATE_FLAG),
                (wait.outcome = BY_ERRNO, wait.detail = (uint32_t) c));
}

static long
wake_in_system_call (long number, long a, long b, long c, long d, long e, long f)
{
  int n_woken = (b & FUTEX_CMD_MASK) == FUTEX_UNLOCK_PI || (int) c <= 0 ? 1 : (int) c;

  if (number == SYS_futex)
    REPORT_WAKE (STRATA_ON_FUTEX, a, !(b & FUTEX_PRIVATE_FLAG), n_woken < INT_MAX ? n_woken : 0);
  else if ((int) (number == SYS_tgkill ? c : b) != 0)
    REPORT_WAKE (number == SYS_kill ? STRATA_ON_SIGNAL : STRATA_ON_SIGNAL_TO_TID, (int) (number == SYS_tgkill ? b : a),
                 false, 1);
  return NEXT (syscall) (number, a, b, c, d, e, f);
}
