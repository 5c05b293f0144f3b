/* The calls that wait. */
#include "record/preload/send.h"
#include "record/preload/waits.h"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define WAIT(name, parameters, arguments, kind, object)                                                                \
  WRAP (int, name, parameters) { WAIT_BODY (NEXT (name) arguments, STRATA_WAIT_##kind, object); }
#define SLEEP(name, parameters, arguments, kind) WAIT (name, parameters, arguments, kind, NULL)
/* With no descriptors to watch, it only sleeps. */
#define WATCH(name, parameters, arguments)                                                                             \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    WAIT_BODY (NEXT (name) arguments, n > 0 ? STRATA_WAIT_STREAM : STRATA_WAIT_TIMER, NULL);                           \
  }
/* A lock that is free costs nothing more than it did. */
#define LOCK(name, parameters, arguments, attempt)                                                                     \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    int outcome = __tsan_init == NULL ? NEXT (attempt) (lock) : EBUSY;                                                 \
                                                                                                                       \
    if (outcome != EBUSY)                                                                                              \
      return outcome;                                                                                                  \
    WAIT_BODY (NEXT (name) arguments, STRATA_WAIT_MUTEX, lock);                                                        \
  }

typedef const struct timespec *Time;

/* ThreadSanitizer checks the order in which locks are taken, so the wrappers must not try them first. */
extern void __tsan_init (void) __attribute__ ((weak, visibility ("default")));

IMPORT (int, pthread_mutex_trylock, (void *lock));
IMPORT (int, pthread_rwlock_tryrdlock, (void *lock));
IMPORT (int, pthread_rwlock_trywrlock, (void *lock));

/* clang-format off */
LOCK (pthread_mutex_lock, (void *lock), (lock), pthread_mutex_trylock)
LOCK (pthread_mutex_timedlock, (void *lock, Time until), (lock, until), pthread_mutex_trylock)
LOCK (pthread_rwlock_rdlock, (void *lock), (lock), pthread_rwlock_tryrdlock)
LOCK (pthread_rwlock_wrlock, (void *lock), (lock), pthread_rwlock_trywrlock)
/* These check their clock or their time even if the lock is free, so they cannot be tried first. */
WAIT (pthread_mutex_clocklock, (void *lock, clockid_t clock, Time until), (lock, clock, until), MUTEX, lock)
WAIT (pthread_rwlock_timedrdlock, (void *lock, Time until), (lock, until), MUTEX, lock)
WAIT (pthread_rwlock_timedwrlock, (void *lock, Time until), (lock, until), MUTEX, lock)
WAIT (pthread_rwlock_clockrdlock, (void *lock, clockid_t clock, Time until), (lock, clock, until), MUTEX, lock)
WAIT (pthread_rwlock_clockwrlock, (void *lock, clockid_t clock, Time until), (lock, clock, until), MUTEX, lock)
WAIT (mtx_lock, (void *lock), (lock), MUTEX, lock)
WAIT (mtx_timedlock, (void *lock, Time until), (lock, until), MUTEX, lock)

WAIT (pthread_cond_wait, (void *condition, void *lock), (condition, lock), CONDITION, condition)
WAIT (pthread_cond_timedwait, (void *condition, void *lock, Time until), (condition, lock, until), CONDITION, condition)
WAIT (pthread_cond_clockwait, (void *condition, void *lock, clockid_t clock, Time until),
      (condition, lock, clock, until), CONDITION, condition)
WAIT (cnd_wait, (void *condition, void *lock), (condition, lock), CONDITION, condition)
WAIT (cnd_timedwait, (void *condition, void *lock, Time until), (condition, lock, until), CONDITION, condition)
WAIT (pthread_barrier_wait, (void *barrier), (barrier), CONDITION, barrier)
WAIT (sem_wait, (void *semaphore), (semaphore), CONDITION, semaphore)
WAIT (sem_timedwait, (void *semaphore, Time until), (semaphore, until), CONDITION, semaphore)
WAIT (sem_clockwait, (void *semaphore, clockid_t clock, Time until), (semaphore, clock, until), CONDITION, semaphore)
WAIT (semop, (int id, void *operations, size_t n), (id, operations, n), CONDITION, NULL)
WAIT (semtimedop, (int id, void *operations, size_t n, Time timeout), (id, operations, n, timeout), CONDITION, NULL)
WAIT (pthread_join, (pthread_t thread, void **value), (thread, value), JOIN, thread)
WAIT (pthread_timedjoin_np, (pthread_t thread, void **value, Time until), (thread, value, until), JOIN, thread)
WAIT (thrd_join, (pthread_t thread, int *value), (thread, value), JOIN, thread)

SLEEP (sleep, (unsigned seconds), (seconds), TIMER)
SLEEP (usleep, (unsigned microseconds), (microseconds), TIMER)
SLEEP (nanosleep, (Time length, void *left), (length, left), TIMER)
SLEEP (thrd_sleep, (Time length, void *left), (length, left), TIMER)
SLEEP (clock_nanosleep, (clockid_t clock, int flags, Time length, void *left), (clock, flags, length, left), TIMER)
SLEEP (pause, (void), (), NONE)
SLEEP (sigsuspend, (const void *mask), (mask), NONE)
SLEEP (sigwait, (const void *set, int *number), (set, number), NONE)
SLEEP (sigwaitinfo, (const void *set, void *info), (set, info), NONE)
SLEEP (sigtimedwait, (const void *set, void *info, Time timeout), (set, info, timeout), NONE)
SLEEP (msync, (void *address, size_t size, int flags), (address, size, flags), DISK)
SLEEP (waitid, (int type, id_t id, void *info, int flags), (type, id, info, flags), CHILD)

WATCH (poll, (void *fds, unsigned long n, int timeout), (fds, n, timeout))
WATCH (__poll_chk, (void *fds, unsigned long n, int timeout, size_t room), (fds, n, timeout, room))
WATCH (ppoll, (void *fds, unsigned long n, Time timeout, const void *mask), (fds, n, timeout, mask))
WATCH (__ppoll_chk, (void *fds, unsigned long n, Time timeout, const void *mask, size_t room),
       (fds, n, timeout, mask, room))
WATCH (select, (int n, void *in, void *out, void *errors, void *timeout), (n, in, out, errors, timeout))
WATCH (pselect, (int n, void *in, void *out, void *errors, Time timeout, const void *mask),
       (n, in, out, errors, timeout, mask))
WATCH (epoll_wait, (int fd, void *events, int n, int timeout), (fd, events, n, timeout))
WATCH (epoll_pwait, (int fd, void *events, int n, int timeout, const void *mask), (fd, events, n, timeout, mask))
WATCH (epoll_pwait2, (int fd, void *events, int n, Time timeout, const void *mask), (fd, events, n, timeout, mask))
/* clang-format on */

WRAP (ssize_t, msgrcv, (int id, void *message, size_t size, long type, int flags))
{
  WAIT_BODY (NEXT (msgrcv) (id, message, size, type, flags), STRATA_WAIT_STREAM, NULL);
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
    is_traced = begin_call (&call, STRATA_WAIT_CHILD, NULL, true);                                                     \
    child = NEXT (wait4) (which, outcome, options, used);                                                              \
    if (is_traced)                                                                                                     \
      end_wait (&call, STRATA_WAIT_CHILD, NULL);                                                                       \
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
