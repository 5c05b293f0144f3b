/* Where the C libraries keep the state of their locks, as indices of 32-bit words. Uses no library at all. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* All but the mutex are as glibc has had them since 2.25. */
enum
{
  STRATA_GLIBC_MUTEX_STATE = 0,
  STRATA_GLIBC_MUTEX_DEPTH = 1,
  STRATA_GLIBC_MUTEX_OWNER = 2,
  STRATA_GLIBC_MUTEX_USERS = 3,
  STRATA_GLIBC_MUTEX_KIND = 4,
  STRATA_GLIBC_RWLOCK_READERS = 0,
  STRATA_GLIBC_RWLOCK_WRITERS_FUTEX = 3,
  STRATA_GLIBC_RWLOCK_WRITER = 6,
  STRATA_GLIBC_RWLOCK_SHARED = 7,
  STRATA_GLIBC_SEMAPHORE_SHARED = 2,
  STRATA_GLIBC_BARRIER_SHARED = 3,

  STRATA_MUSL_MUTEX_KIND = 0,
  STRATA_MUSL_MUTEX_STATE = 1,
  STRATA_MUSL_MUTEX_WAITERS = 2,
  STRATA_MUSL_RWLOCK_STATE = 0,
  STRATA_MUSL_RWLOCK_WAITERS = 1,
  STRATA_MUSL_RWLOCK_SHARED = 2,
  STRATA_MUSL_CONDITION_SHARED = 0,
  STRATA_MUSL_CONDITION_FIRST_WAITER = 2,
  STRATA_MUSL_CONDITION_SHARED_WAITERS = 3,
  STRATA_MUSL_SEMAPHORE_PRIVATE = 2,

  STRATA_SEMAPHORE_VALUE = 0,
  STRATA_SEMAPHORE_WAITERS = 1,

  STRATA_N_HOLDER_WORDS = 8,
};

/* The tid of the thread that holds one of glibc's locks, or 0. For any other lock it is some number. */
static inline int32_t
strata_lock_get_holder (const uint32_t *words, bool is_rwlock)
{
  if (is_rwlock)
    return (int32_t) words[STRATA_GLIBC_RWLOCK_WRITER];
  return words[STRATA_GLIBC_MUTEX_STATE] != 0 && words[STRATA_GLIBC_MUTEX_USERS] != 0
             ? (int32_t) words[STRATA_GLIBC_MUTEX_OWNER]
             : 0;
}
