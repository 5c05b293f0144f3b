/* The calls that wait. Reporting each lets the recorder tell apart several waits between two looks at /proc. */
#include "record/preload/preload.h"

#include <pthread.h>
#include <semaphore.h>

/* A wait shorter than this never gave up the CPU. */
#define SHORTEST_WAIT_NS 2000

#define WAIT_BODY(invocation, kind, object)                                                                            \
  StrataCall call;                                                                                                     \
  int result;                                                                                                          \
                                                                                                                       \
  if (!begin_call (&call, kind, (const void *) (object)))                                                              \
    return invocation;                                                                                                 \
  result = invocation;                                                                                                 \
  end_wait (&call);                                                                                                    \
  return result

#define WAIT(name, parameters, arguments, kind, object)                                                                \
  WRAP (int, name, parameters) { WAIT_BODY (NEXT (name) arguments, STRATA_WAIT_##kind, object); }
#define SLEEP(name, parameters, arguments, kind)                                                                       \
  WRAP (int, name, parameters) { WAIT_BODY (NEXT (name) arguments, kind, NULL); }
#define ON_DESCRIPTORS(n) ((n) > 0 ? STRATA_WAIT_DESCRIPTORS : STRATA_WAIT_TIMER)
/* A lock that is free costs nothing more than it did. */
#define LOCK(name, parameters, arguments, attempt)                                                                     \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    int outcome = attempt (lock);                                                                                      \
                                                                                                                       \
    if (outcome != EBUSY)                                                                                              \
      return outcome;                                                                                                  \
    WAIT_BODY (NEXT (name) arguments, STRATA_WAIT_MUTEX, lock);                                                        \
  }

typedef const struct timespec *Time;

static void
end_wait (const StrataCall *call)
{
  int64_t end = end_call ();

  if (call->wait.kind != STRATA_WAIT_NONE && end - call->wait.start >= SHORTEST_WAIT_NS)
    send_message (&(Outgoing){ STRATA_MESSAGE_WAIT, end, &call->wait, sizeof call->wait, NULL, &call->registers });
}

/* clang-format off */
LOCK (pthread_mutex_lock, (pthread_mutex_t *lock), (lock), pthread_mutex_trylock)
LOCK (pthread_mutex_timedlock, (pthread_mutex_t *lock, Time until), (lock, until), pthread_mutex_trylock)
LOCK (pthread_mutex_clocklock, (pthread_mutex_t *lock, clockid_t clock, Time until),
      (lock, clock, until), pthread_mutex_trylock)
LOCK (pthread_rwlock_rdlock, (pthread_rwlock_t *lock), (lock), pthread_rwlock_tryrdlock)
LOCK (pthread_rwlock_wrlock, (pthread_rwlock_t *lock), (lock), pthread_rwlock_trywrlock)

WAIT (pthread_cond_wait, (pthread_cond_t *condition, pthread_mutex_t *lock), (condition, lock), CONDITION, condition)
WAIT (pthread_cond_timedwait, (pthread_cond_t *condition, pthread_mutex_t *lock, Time until),
      (condition, lock, until), CONDITION, condition)
WAIT (pthread_cond_clockwait, (pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock, Time until),
      (condition, lock, clock, until), CONDITION, condition)
WAIT (pthread_barrier_wait, (pthread_barrier_t *barrier), (barrier), CONDITION, barrier)
WAIT (sem_wait, (sem_t *semaphore), (semaphore), CONDITION, semaphore)
WAIT (sem_timedwait, (sem_t *semaphore, Time until), (semaphore, until), CONDITION, semaphore)
WAIT (sem_clockwait, (sem_t *semaphore, clockid_t clock, Time until), (semaphore, clock, until), CONDITION, semaphore)
WAIT (pthread_join, (pthread_t thread, void **value), (thread, value), JOIN, thread)

SLEEP (sleep, (unsigned seconds), (seconds), STRATA_WAIT_TIMER)
SLEEP (usleep, (useconds_t microseconds), (microseconds), STRATA_WAIT_TIMER)
SLEEP (nanosleep, (Time length, void *left), (length, left), STRATA_WAIT_TIMER)
SLEEP (clock_nanosleep, (clockid_t clock, int flags, Time length, void *left),
       (clock, flags, length, left), STRATA_WAIT_TIMER)
SLEEP (pause, (void), (), STRATA_WAIT_NONE)
SLEEP (sigsuspend, (const void *mask), (mask), STRATA_WAIT_NONE)
SLEEP (sigwait, (const void *set, int *number), (set, number), STRATA_WAIT_NONE)
SLEEP (poll, (void *fds, unsigned long n, int timeout), (fds, n, timeout), ON_DESCRIPTORS (n))
SLEEP (ppoll, (void *fds, unsigned long n, Time timeout, const void *mask), (fds, n, timeout, mask), ON_DESCRIPTORS (n))
SLEEP (select, (int n, void *in, void *out, void *errors, void *timeout),
       (n, in, out, errors, timeout), ON_DESCRIPTORS (n))
SLEEP (pselect, (int n, void *in, void *out, void *errors, Time timeout, const void *mask),
       (n, in, out, errors, timeout, mask), ON_DESCRIPTORS (n))
SLEEP (epoll_wait, (int fd, void *events, int n, int timeout), (fd, events, n, timeout), STRATA_WAIT_DESCRIPTORS)
SLEEP (epoll_pwait, (int fd, void *events, int n, int timeout, const void *mask),
       (fd, events, n, timeout, mask), STRATA_WAIT_DESCRIPTORS)
SLEEP (wait, (int *status), (status), STRATA_WAIT_CHILD)
SLEEP (waitpid, (pid_t pid, int *status, int flags), (pid, status, flags), STRATA_WAIT_CHILD)
SLEEP (wait3, (int *status, int flags, void *usage), (status, flags, usage), STRATA_WAIT_CHILD)
SLEEP (wait4, (pid_t pid, int *status, int flags, void *usage), (pid, status, flags, usage), STRATA_WAIT_CHILD)
SLEEP (waitid, (int type, id_t id, void *info, int flags), (type, id, info, flags), STRATA_WAIT_CHILD)
SLEEP (msync, (void *address, size_t size, int flags), (address, size, flags), STRATA_WAIT_NONE)
/* clang-format on */
