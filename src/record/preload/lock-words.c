#include "record/preload/lock-words.h"

#include "record/preload/life.h"

#include <pthread.h>

#define SHARED_KIND 128
#define RECURSIVE_KIND 1
#define TYPE_OF_KIND 3
#define ROBUST_OR_INHERITING_KIND 0x30
#define CEILING_KIND 0x40
#define BELOW_CEILING 0x7ffff

#define WRITE_PHASE 1
#define WRITER_WAITS 2
#define READERS_WAIT 4
#define READER_SHIFT 3
#define FUTEX_USED 2

#define WAITER_SHIFT 3
#define N_SIGNALLED 4

/* glibc counts a waiter until it has run, and a busy thread may signal many times before that. */
typedef struct
{
  uint64_t arrivals; /* the condition and its count of waits, hashed */
  uint32_t n_unwoken;
} Signalled;

extern const char *gnu_get_libc_version (void) __attribute__ ((weak));

bool is_musl;

/* The word with a condition's count of waiters and its flags, which glibc has moved. 0 if it has no such word. */
static unsigned waiters_word;
static __thread Signalled signalled[N_SIGNALLED] __attribute__ ((tls_model ("initial-exec")));

IMPORT (int, pthread_cond_init, (void *condition, const void *attributes));

/* In a new condition, that word has only the flag for sharing. */
__attribute__ ((constructor (102))) static void
find_layout (void)
{
  uint32_t words[sizeof (pthread_cond_t) / sizeof (uint32_t)] __attribute__ ((aligned (8))) = { 0 };
  pthread_condattr_t attributes;

  is_musl = gnu_get_libc_version == NULL;
  if (is_musl || !is_recording ())
    return;
  pthread_condattr_init (&attributes);
  pthread_condattr_setpshared (&attributes, PTHREAD_PROCESS_SHARED);
  NEXT (pthread_cond_init) (words, &attributes);
  for (unsigned i = 0; i < sizeof words / sizeof *words; i++)
    waiters_word = words[i] == 1 ? i : waiters_word;
}

bool
mutex_wakes (Words mutex)
{
  uint32_t state = mutex[STRATA_GLIBC_MUTEX_STATE], kind = mutex[STRATA_GLIBC_MUTEX_KIND];

  if (is_musl)
    return mutex_may_have_waiters (mutex);
  if ((kind & TYPE_OF_KIND) == RECURSIVE_KIND && mutex[STRATA_GLIBC_MUTEX_DEPTH] > 1)
    return false;
  if (kind & ROBUST_OR_INHERITING_KIND)
    return (state & FUTEX_WAITERS) != 0;
  return (kind & CEILING_KIND ? state & BELOW_CEILING : state) > 1;
}

bool
rwlock_wakes (Words lock)
{
  uint32_t readers = lock[STRATA_GLIBC_RWLOCK_READERS];

  if (is_musl)
    {
      const uint32_t count = lock[STRATA_MUSL_RWLOCK_STATE] & INT32_MAX, held_by_writer = INT32_MAX;

      return (count == 1 || count == held_by_writer) && lock[STRATA_MUSL_RWLOCK_WAITERS] != 0;
    }
  if (waiters_word == 0)
    return false;
  if (readers & WRITE_PHASE)
    return readers >> READER_SHIFT != 0 || (lock[STRATA_GLIBC_RWLOCK_WRITERS_FUTEX] & FUTEX_USED);
  return readers >> READER_SHIFT == 1 && (readers & (WRITER_WAITS | READERS_WAIT));
}

bool
semaphore_wakes (Words semaphore)
{
  return (is_musl || waiters_word != 0) && semaphore[STRATA_SEMAPHORE_WAITERS] != 0;
}

bool
condition_wakes (Words condition, bool is_broadcast)
{
  uint32_t n_waiters = waiters_word != 0 ? condition[waiters_word] >> WAITER_SHIFT : 0;

  if (is_musl)
    return (condition[STRATA_MUSL_CONDITION_FIRST_WAITER] | condition[STRATA_MUSL_CONDITION_SHARED_WAITERS]) != 0;
  if (n_waiters == 0)
    return false;

  uint64_t place = strata_hash_add (0, (uintptr_t) condition), arrivals = strata_hash_add (place, condition[0] >> 1);
  Signalled *last = &signalled[(place >> 40) % N_SIGNALLED];
  if (last->arrivals != arrivals)
    *last = (Signalled){ arrivals, n_waiters };
  if (last->n_unwoken == 0)
    return false;
  last->n_unwoken = is_broadcast ? 0 : last->n_unwoken - 1;
  return true;
}

bool
semaphore_is_free (Words semaphore)
{
  return (int32_t) semaphore[STRATA_SEMAPHORE_VALUE] > 0;
}

bool
is_process_shared (StrataPrimitive primitive, Words object)
{
  if (primitive == STRATA_ON_MUTEX)
    return (object[is_musl ? STRATA_MUSL_MUTEX_KIND : STRATA_GLIBC_MUTEX_KIND] & SHARED_KIND) != 0;
  if (!is_musl && waiters_word == 0)
    return false;
  if (primitive == STRATA_ON_RWLOCK)
    return object[is_musl ? STRATA_MUSL_RWLOCK_SHARED : STRATA_GLIBC_RWLOCK_SHARED] != 0;
  if (primitive == STRATA_ON_CONDITION)
    return is_musl ? object[STRATA_MUSL_CONDITION_SHARED] != 0 : (object[waiters_word] & 1) != 0;
  if (primitive == STRATA_ON_SEMAPHORE)
    return is_musl ? object[STRATA_MUSL_SEMAPHORE_PRIVATE] == 0 : object[STRATA_GLIBC_SEMAPHORE_SHARED] != 0;
  return !is_musl && object[STRATA_GLIBC_BARRIER_SHARED] != 0;
}
