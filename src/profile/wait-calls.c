#include "profile/wait-calls.h"

static const struct
{
  const char *name;
  StrataActivity activity;
} wait_calls[] = {
  { "pthread_mutex_lock", STRATA_ACTIVITY_LOCK_MUTEX },
  { "pthread_mutex_timedlock", STRATA_ACTIVITY_LOCK_MUTEX },
  { "pthread_mutex_clocklock", STRATA_ACTIVITY_LOCK_MUTEX },
  { "pthread_rwlock_rdlock", STRATA_ACTIVITY_LOCK_MUTEX },
  { "pthread_rwlock_wrlock", STRATA_ACTIVITY_LOCK_MUTEX },
  { "pthread_rwlock_timedrdlock", STRATA_ACTIVITY_LOCK_MUTEX },
  { "pthread_rwlock_timedwrlock", STRATA_ACTIVITY_LOCK_MUTEX },
  { "pthread_rwlock_clockrdlock", STRATA_ACTIVITY_LOCK_MUTEX },
  { "pthread_rwlock_clockwrlock", STRATA_ACTIVITY_LOCK_MUTEX },
  { "pthread_cond_wait", STRATA_ACTIVITY_LOCK_CONDITION },
  { "pthread_cond_timedwait", STRATA_ACTIVITY_LOCK_CONDITION },
  { "pthread_cond_clockwait", STRATA_ACTIVITY_LOCK_CONDITION },
  { "pthread_barrier_wait", STRATA_ACTIVITY_LOCK_CONDITION },
  { "sem_wait", STRATA_ACTIVITY_LOCK_CONDITION },
  { "sem_timedwait", STRATA_ACTIVITY_LOCK_CONDITION },
  { "sem_clockwait", STRATA_ACTIVITY_LOCK_CONDITION },
  { "pthread_join", STRATA_ACTIVITY_LOCK_JOIN },
};

StrataActivity
strata_wait_call_get_activity (const char *symbol)
{
  /* The library's own name for a call can have underscores before it, and a version after it. */
  const char *start = symbol + strspn (symbol, "_");
  g_autofree char *name = g_strndup (start, strcspn (start, "@"));

  for (guint i = 0; i < G_N_ELEMENTS (wait_calls); i++)
    if (g_str_equal (wait_calls[i].name, name))
      return wait_calls[i].activity;
  return STRATA_ACTIVITY_LOCK;
}
