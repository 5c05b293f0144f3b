/* Reads from a lock's own memory whether anyone waits for it, so that a release which wakes nobody costs nothing. In
 * glibc before 2.25 that is known only for mutexes. */
#pragma once

#include "record/arch/lock-layouts.h"
#include "record/preload/state.h"

typedef const volatile uint32_t *Words;

extern bool is_musl;

/* A quick first test. */
ALWAYS_INLINE bool
mutex_may_have_waiters (Words mutex)
{
  return is_musl ? (int32_t) mutex[STRATA_MUSL_MUTEX_STATE] < 0 || mutex[STRATA_MUSL_MUTEX_WAITERS] != 0
                 : mutex[STRATA_GLIBC_MUTEX_STATE] > 1;
}

/* Each of these says whether the release that is about to happen can end a wait. */
bool mutex_wakes (Words mutex);
bool rwlock_wakes (Words lock);
bool semaphore_wakes (Words semaphore);
bool condition_wakes (Words condition, bool is_broadcast);

bool semaphore_is_free (Words semaphore);
/* Whether other processes can use the object too. */
bool is_process_shared (StrataPrimitive primitive, Words object);
