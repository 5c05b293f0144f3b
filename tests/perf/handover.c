/* Main computes, waits for a lock that the thread “holder” keeps while it computes, and sleeps. It prints how many
 * seconds each part took: CPU time for the work, and wall time for the waits. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__ ((noinline))

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t is_locked;
static volatile unsigned sink;
static double held;

static double
now (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return (double) time.tv_sec + (double) time.tv_nsec / 1e9;
}

static KEEP void
spin (void)
{
  for (volatile unsigned i = 0; i < 100000; i++)
    sink += i; /* the hot line */
}

static KEEP double
burn (double seconds)
{
  double start = now (CLOCK_THREAD_CPUTIME_ID);

  while (now (CLOCK_THREAD_CPUTIME_ID) < start + seconds)
    spin ();
  return now (CLOCK_THREAD_CPUTIME_ID) - start;
}

static KEEP double
prepare (void)
{
  return burn (0.1);
}

static KEEP void *
hold (void *unused)
{
  pthread_setname_np (pthread_self (), "holder");
  pthread_mutex_lock (&lock);
  sem_post (&is_locked);
  held = burn (0.2);
  pthread_mutex_unlock (&lock);
  return NULL;
}

int
main (void)
{
  pthread_t holder;
  double prepared = prepare ();

  sem_init (&is_locked, 0, 0);
  pthread_create (&holder, NULL, hold, NULL);

  double start = now (CLOCK_MONOTONIC);
  sem_wait (&is_locked);
  pthread_mutex_lock (&lock);
  pthread_join (holder, NULL);

  double joined = now (CLOCK_MONOTONIC);
  usleep (150000);
  fprintf (stderr, "{\"prepare\": %f, \"hold\": %f, \"wait\": %f, \"sleep\": %f}\n", prepared, held, joined - start,
           now (CLOCK_MONOTONIC) - joined);
  return 0;
}
