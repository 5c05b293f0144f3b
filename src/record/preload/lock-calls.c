/* The calls that wait for locks, conditions, semaphores and barriers, and those that release them. */
#include "record/preload/interruptions.h"
#include "record/preload/lock-words.h"
#include "record/preload/waits.h"

#include <pthread.h>
#include <sys/sem.h>

/* As in <threads.h>, which glibc has had only since 2.28. */
#define C11_BUSY 1
#define C11_TIMED_OUT 4
#define BY_C11_RESULT get_outcome (result == C11_TIMED_OUT ? ETIMEDOUT : result != 0 ? EINVAL : 0)

#define WAIT_FOR(invocation, kind, on, describe)                                                                       \
  WAIT_BODY (invocation, kind, on, object, is_process_shared (STRATA_ON_##on, object), describe)
#define WAKE(on, object, n_woken)                                                                                      \
  REPORT_WAKE (STRATA_ON_##on, object, is_process_shared (STRATA_ON_##on, object), n_woken)

/* A lock that is free costs nothing more than it did. */
#define LOCK(name, parameters, arguments, on, attempt, busy, how_it_ended)                                             \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    int tried = __tsan_init == NULL ? NEXT (attempt) (object) : (busy);                                                \
                                                                                                                       \
    if (__builtin_expect (tried != (busy), true))                                                                      \
      return tried;                                                                                                    \
    WAIT_FOR (NEXT (name) arguments, MUTEX, on, wait.outcome = (how_it_ended));                                        \
  }
#define PTHREAD_LOCK(name, parameters, arguments, on, attempt)                                                         \
  LOCK (name, parameters, arguments, on, attempt, EBUSY, BY_RESULT)
/* For a call that checks its clock or its time even if the lock is free, and so cannot be tried first. */
#define TIMED_LOCK(name, parameters, arguments, on)                                                                    \
  WRAP (int, name, parameters) { WAIT_FOR (NEXT (name) arguments, MUTEX, on, wait.outcome = BY_RESULT); }
/* Waiting for a condition releases its mutex. */
#define AWAIT(name, parameters, arguments, how_it_ended)                                                               \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    if (mutex_wakes (mutex))                                                                                           \
      WAKE (MUTEX, mutex, 1);                                                                                          \
    WAIT_FOR (NEXT (name) arguments, CONDITION, CONDITION,                                                             \
              (wait.outcome = (how_it_ended), wait.detail = (intptr_t) mutex));                                        \
  }
/* Trying it first would skip the point at which the thread can be cancelled. */
#define TAKE(name, parameters, arguments)                                                                              \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    if (semaphore_is_free (object))                                                                                    \
      return NEXT (name) arguments;                                                                                    \
    WAIT_FOR (NEXT (name) arguments, CONDITION, SEMAPHORE, wait.outcome = BY_ERRNO);                                   \
  }
#define RELEASE(name, on, wakes, n_woken)                                                                              \
  WRAP (int, name, (void *object))                                                                                     \
  {                                                                                                                    \
    if (__builtin_expect (wakes, false))                                                                               \
      WAKE (on, object, n_woken);                                                                                      \
    return NEXT (name) (object);                                                                                       \
  }
#define CHANGE_SET(name, parameters, arguments)                                                                        \
  WRAP (int, name, parameters)                                                                                         \
  {                                                                                                                    \
    if (is_recording () && raises_any (operations, n))                                                                 \
      send_wake (get_time (), STRATA_ON_SEMAPHORE_SET, 0, id + 1ul, 0);                                                \
    WAIT_BODY (                                                                                                        \
        UNDISTURBED (NEXT (name) arguments), CONDITION, SEMAPHORE_SET, NULL, false,                                    \
        (wait.outcome = result < 0 && errno == EAGAIN ? STRATA_OUTCOME_TIMED_OUT : BY_ERRNO, wait.key = id + 1ul));    \
  }

/* ThreadSanitizer checks the order in which locks are taken, so the wrappers must not try them first. */
extern void __tsan_init (void) __attribute__ ((weak, visibility ("default")));

IMPORT (int, pthread_mutex_trylock, (void *lock));
IMPORT (int, pthread_rwlock_tryrdlock, (void *lock));
IMPORT (int, pthread_rwlock_trywrlock, (void *lock));
IMPORT (int, mtx_trylock, (void *lock));

/* The kernel would answer a bad address with an error. */
static bool
raises_any (const struct sembuf *operations, size_t n)
{
  const size_t most = 32;

  if (n == 0 || n > most || !is_readable ((uintptr_t) operations) || !is_readable ((uintptr_t) (operations + n) - 1))
    return false;
  while (n > 0 && operations[n - 1].sem_op <= 0)
    n--;
  return n > 0;
}

/* clang-format off */
PTHREAD_LOCK (pthread_mutex_lock, (void *object), (object), MUTEX, pthread_mutex_trylock)
PTHREAD_LOCK (pthread_mutex_timedlock, (void *object, Time until), (object, until), MUTEX, pthread_mutex_trylock)
PTHREAD_LOCK (pthread_rwlock_rdlock, (void *object), (object), RWLOCK, pthread_rwlock_tryrdlock)
PTHREAD_LOCK (pthread_rwlock_wrlock, (void *object), (object), RWLOCK, pthread_rwlock_trywrlock)
LOCK (mtx_lock, (void *object), (object), MUTEX, mtx_trylock, C11_BUSY, BY_C11_RESULT)
LOCK (mtx_timedlock, (void *object, Time until), (object, until), MUTEX, mtx_trylock, C11_BUSY, BY_C11_RESULT)
TIMED_LOCK (pthread_mutex_clocklock, (void *object, clockid_t clock, Time until), (object, clock, until), MUTEX)
TIMED_LOCK (pthread_rwlock_timedrdlock, (void *object, Time until), (object, until), RWLOCK)
TIMED_LOCK (pthread_rwlock_timedwrlock, (void *object, Time until), (object, until), RWLOCK)
TIMED_LOCK (pthread_rwlock_clockrdlock, (void *object, clockid_t clock, Time until), (object, clock, until), RWLOCK)
TIMED_LOCK (pthread_rwlock_clockwrlock, (void *object, clockid_t clock, Time until), (object, clock, until), RWLOCK)
RELEASE (pthread_mutex_unlock, MUTEX, mutex_may_have_waiters (object) && mutex_wakes (object), 1)
RELEASE (mtx_unlock, MUTEX, mutex_may_have_waiters (object) && mutex_wakes (object), 1)
RELEASE (pthread_rwlock_unlock, RWLOCK, rwlock_wakes (object), 0)

AWAIT (pthread_cond_wait, (void *object, void *mutex), (object, mutex), BY_RESULT)
AWAIT (pthread_cond_timedwait, (void *object, void *mutex, Time until), (object, mutex, until), BY_RESULT)
AWAIT (pthread_cond_clockwait, (void *object, void *mutex, clockid_t clock, Time until),
       (object, mutex, clock, until), BY_RESULT)
AWAIT (cnd_wait, (void *object, void *mutex), (object, mutex), BY_C11_RESULT)
AWAIT (cnd_timedwait, (void *object, void *mutex, Time until), (object, mutex, until), BY_C11_RESULT)
RELEASE (pthread_cond_signal, CONDITION, condition_wakes (object, false), 1)
RELEASE (pthread_cond_broadcast, CONDITION, condition_wakes (object, true), 0)
RELEASE (cnd_signal, CONDITION, condition_wakes (object, false), 1)
RELEASE (cnd_broadcast, CONDITION, condition_wakes (object, true), 0)

TAKE (sem_wait, (void *object), (object))
TAKE (sem_timedwait, (void *object, Time until), (object, until))
TAKE (sem_clockwait, (void *object, clockid_t clock, Time until), (object, clock, until))
RELEASE (sem_post, SEMAPHORE, semaphore_wakes (object), 1)
CHANGE_SET (semop, (int id, struct sembuf *operations, size_t n), (id, operations, n))
CHANGE_SET (semtimedop, (int id, struct sembuf *operations, size_t n, Time timeout),
            (id, operations, n, TIME_LEFT (timeout)))
/* clang-format on */

/* Only the result tells which thread came last and woke the others, and only in glibc. */
WRAP (int, pthread_barrier_wait, (void *barrier))
{
  bool is_shared;
  int result;
  Call call;

  if (!begin_call (&call, STRATA_WAIT_CONDITION, STRATA_ON_BARRIER, barrier, true))
    return NEXT (pthread_barrier_wait) (barrier);
  is_shared = is_process_shared (STRATA_ON_BARRIER, barrier);
  result = NEXT (pthread_barrier_wait) (barrier);
  if (end_wait (&call))
    send_wait (&call, STRATA_WAIT_CONDITION, is_shared,
               &(StrataWaitMessage){ .object = (uintptr_t) barrier, .primitive = STRATA_ON_BARRIER });
  if (result == PTHREAD_BARRIER_SERIAL_THREAD && !is_musl && process->pid != 0)
    send_wake (call.times.start, STRATA_ON_BARRIER, (uintptr_t) barrier,
               is_shared ? find_shared_key ((uintptr_t) barrier, call.end) : 0, 0);
  return result;
}
