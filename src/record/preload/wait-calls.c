/* The calls that wait for a time, a signal, a thread or a child, and those that send signals. */
#include "record/preload/interruptions.h"
#include "record/preload/send.h"
#include "record/preload/waits.h"

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define WAIT(name, parameters, arguments, kind, primitive, object, how_it_ended)                                       \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    WAIT_BODY (NEXT (name) arguments, kind, primitive, object, false, wait.outcome = (how_it_ended));                  \
  }
#define JOIN(name, parameters, arguments) WAIT (name, parameters, arguments, JOIN, THREAD_END, thread, BY_RESULT)
#define SLEEP(name, parameters, arguments)                                                                             \
  WAIT (name, parameters, arguments, TIMER, UNKNOWN, NULL,                                                             \
        result == 0 ? STRATA_OUTCOME_TIMED_OUT : STRATA_OUTCOME_INTERRUPTED)
#define AWAIT_SIGNAL(name, parameters, arguments, received)                                                            \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    WAIT_BODY (UNDISTURBED (NEXT (name) arguments), NONE, SIGNAL, NULL, false,                                         \
               (wait.detail = (received),                                                                              \
                wait.outcome = result < 0 && errno == EAGAIN ? STRATA_OUTCOME_TIMED_OUT : STRATA_OUTCOME_SUCCEEDED));  \
  }
/* The number 0 only asks whether the target exists. */
#define SIGNAL(name, parameters, arguments, primitive)                                                                 \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    if (number != 0)                                                                                                   \
      REPORT_WAKE (primitive, target, false, 1);                                                                       \
    return NEXT (name) arguments;                                                                                      \
  }

/* clang-format off */
JOIN (pthread_join, (pthread_t thread, void **value), (thread, value))
JOIN (pthread_timedjoin_np, (pthread_t thread, void **value, Time until), (thread, value, until))
JOIN (pthread_clockjoin_np, (pthread_t thread, void **value, clockid_t clock, Time until),
      (thread, value, clock, until))
JOIN (thrd_join, (pthread_t thread, int *value), (thread, value))

SLEEP (sleep, (unsigned seconds), (seconds))
SLEEP (usleep, (unsigned microseconds), (microseconds))
SLEEP (nanosleep, (Time length, void *left), (length, left))
SLEEP (thrd_sleep, (Time length, void *left), (length, left))
SLEEP (clock_nanosleep, (clockid_t clock, int flags, Time length, void *left), (clock, flags, length, left))

AWAIT_SIGNAL (pause, (void), (), 0)
AWAIT_SIGNAL (sigsuspend, (const void *mask), (mask), 0)
AWAIT_SIGNAL (sigwait, (const void *set, int *number), (set, number), result == 0 ? *number : 0)
AWAIT_SIGNAL (sigwaitinfo, (const void *set, void *info), (set, info), result > 0 ? result : 0)
AWAIT_SIGNAL (sigtimedwait, (const void *set, void *info, Time timeout), (set, info, TIME_LEFT (timeout)),
              result > 0 ? result : 0)

SIGNAL (kill, (pid_t target, int number), (target, number), STRATA_ON_SIGNAL)
SIGNAL (sigqueue, (pid_t target, int number, union sigval value), (target, number, value), STRATA_ON_SIGNAL)
SIGNAL (tgkill, (pid_t group, pid_t target, int number), (group, target, number), STRATA_ON_SIGNAL_TO_TID)
SIGNAL (pthread_kill, (pthread_t target, int number), (target, number), STRATA_ON_SIGNAL_TO_PTHREAD)

WAIT (msync, (void *address, size_t size, int flags), (address, size, flags), DISK, UNKNOWN, NULL, BY_ERRNO)
WAIT (waitid, (int type, id_t id, void *info, int flags), (type, id, info, flags), CHILD, CHILD_END, NULL, BY_ERRNO)
/* clang-format on */

WRAP (ssize_t, msgrcv, (int id, void *message, size_t size, long type, int flags))
{
  WAIT_BODY (NEXT (msgrcv) (id, message, size, type, flags), STREAM, UNKNOWN, NULL, false, wait.outcome = BY_ERRNO);
}

static void
report_reaped (pid_t pid, int status, const struct rusage *usage)
{
  StrataReapedMessage body = { pid, status, strata_rusage_get_cpu (usage) };

  if (WIFEXITED (status) || WIFSIGNALED (status))
    send_copy (STRATA_MESSAGE_REAPED, 0, &body, sizeof body, NULL);
}

/* Only the parent learns what a child's end cost, and whether a signal caused it. So all forms go through wait4(). */
#define REAP(name, parameters, which, options, given_usage)                                                            \
  WRAP (pid_t, name, parameters)                                                                                       \
  {                                                                                                                    \
    struct rusage own_usage, *used = (given_usage) != NULL ? (given_usage) : &own_usage;                               \
    int own_status, *outcome = status != NULL ? status : &own_status;                                                  \
    bool is_traced;                                                                                                    \
    pid_t child;                                                                                                       \
    Call call;                                                                                                         \
                                                                                                                       \
    is_traced = begin_call (&call, STRATA_WAIT_CHILD, STRATA_ON_CHILD_END, NULL, true);                                \
    child = NEXT (wait4) (which, outcome, options, used);                                                              \
    if (is_traced && end_wait (&call))                                                                                 \
      send_wait (&call, STRATA_WAIT_CHILD, false,                                                                      \
                 &(StrataWaitMessage){ .primitive = STRATA_ON_CHILD_END,                                               \
                                       .key = (which) == -1 ? STRATA_ANY_CHILD : 0,                                    \
                                       .detail = child > 0 ? child : 0,                                                \
                                       .outcome = child < 0 ? get_outcome (errno) : STRATA_OUTCOME_SUCCEEDED });       \
    if (is_traced && child > 0)                                                                                        \
      report_reaped (child, *outcome, used);                                                                           \
    return child;                                                                                                      \
  }
#define NO_USAGE ((struct rusage *) NULL)

/* clang-format off */
REAP (wait4, (pid_t pid, int *status, int flags, struct rusage *usage), pid, flags, usage)
REAP (wait3, (int *status, int flags, struct rusage *usage), -1, flags, usage)
REAP (waitpid, (pid_t pid, int *status, int flags), pid, flags, NO_USAGE)
REAP (wait, (int *status), -1, 0, NO_USAGE)
/* clang-format on */
