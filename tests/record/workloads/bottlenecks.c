/* Programs that are held up in one known way: bottlenecks NAME [healthy]. The healthy twin does the same work without
 * the fault. Each prints the ns that the fault took by its own clock, then the elapsed ns. */
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__ ((noipa)) static void
#define MS 1000000L
#define MOST_THREADS 3

static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER, audit = PTHREAD_MUTEX_INITIALIZER;
static sem_t turn;
static int is_healthy, first_pipe[2], second_pipe[2];
static atomic_long fault_ns;
static volatile long sink;

static long
now (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return time.tv_sec * 1000 * MS + time.tv_nsec;
}

/* Returns the CPU time that it used. */
__attribute__ ((always_inline)) static inline long
burn (long ns)
{
  long start = now (CLOCK_THREAD_CPUTIME_ID), used;

  while ((used = now (CLOCK_THREAD_CPUTIME_ID) - start) < ns)
    for (volatile int i = 0; i < 20000; i++)
      continue;
  return used;
}

FRAME
inside (void) { fault_ns += burn (2 * MS); }

FRAME
outside (void) { sink = burn (MS / 2); }

static void *
post (void *unused)
{
  for (int i = 0; i < 50; i++)
    {
      outside ();
      if (is_healthy)
        inside ();
      pthread_mutex_lock (&ledger);
      if (!is_healthy)
        inside ();
      pthread_mutex_unlock (&ledger);
    }
  return NULL;
}

/* As an interpreter's lock does, it makes the thread that held it give way. */
static void *
interpret (void *unused)
{
  for (int i = 0; i < 50; i++)
    {
      if (!is_healthy)
        sem_wait (&turn);
      inside ();
      sem_post (&turn);
      usleep (100);
    }
  return NULL;
}

static void *
pay (void *is_reversed)
{
  pthread_mutex_t *first = is_reversed != NULL && !is_healthy ? &audit : &ledger;

  pthread_mutex_lock (first);
  usleep (is_healthy ? 0 : 50000);
  pthread_mutex_lock (first == &audit ? &ledger : &audit);
  pthread_mutex_unlock (&audit);
  pthread_mutex_unlock (&ledger);
  return NULL;
}

static void *
run_stage (void *index)
{
  static const char *const names[] = { "produce", "transform", "consume" };
  static char block[32768];
  long stage = (long) index;
  char own[sizeof block];

  prctl (PR_SET_NAME, names[stage]);
  for (int i = 0; i < 80; i++)
    {
      for (size_t got = 0; stage > 0 && got < sizeof own;)
        got += read ((stage == 1 ? first_pipe : second_pipe)[0], own, sizeof own - got);
      (stage == 1 ? inside : outside) ();
      if (stage < 2)
        sink = write ((stage == 0 ? first_pipe : second_pipe)[1], block, sizeof block);
    }
  return NULL;
}

/* As sort does, the first stage writes nothing until all of its work is done. */
static void *
run_phase (void *is_second)
{
  char block[32768] = { 0 };

  prctl (PR_SET_NAME, is_second != NULL ? "pack" : "gather");
  for (int i = 0; i < 80 && is_second == NULL; i++)
    inside ();
  for (int i = 0; i < 80; i++)
    if (is_second == NULL)
      sink = write (first_pipe[1], block, sizeof block);
    else
      {
        for (size_t got = 0; got < sizeof block;)
          got += read (first_pipe[0], block, sizeof block - got);
        inside ();
      }
  return NULL;
}

/* The same three stages for each piece, side by side. */
static void *
run_all_stages (void *unused)
{
  for (int i = 0; i < 40; i++)
    {
      outside ();
      inside ();
      outside ();
    }
  return NULL;
}

FRAME
rebuild_index (void)
{
  long start = now (CLOCK_MONOTONIC);

  sink = burn (120 * MS);
  fault_ns += now (CLOCK_MONOTONIC) - start;
}

/* The first thread serves the requests of the second. */
static void *
serve (void *is_client)
{
  char byte;

  for (int i = 0; i < 40; i++)
    if (is_client != NULL)
      sink = poll (NULL, 0, 4) + write (first_pipe[1], "?", 1) + read (first_pipe[1], &byte, 1);
    else
      {
        sink = poll (&(struct pollfd){ first_pipe[0], POLLIN }, 1, -1) + read (first_pipe[0], &byte, 1);
        (i == 20 && !is_healthy ? rebuild_index : outside) ();
        sink = write (first_pipe[0], "!", 1);
      }
  return NULL;
}

FRAME
back_off (void)
{
  long start = now (CLOCK_MONOTONIC);

  usleep (10000);
  fault_ns += now (CLOCK_MONOTONIC) - start;
}

static void *
retry (void *unused)
{
  for (int i = 0; i < 20; i++)
    {
      sink = burn (2 * MS);
      if (!is_healthy)
        back_off ();
    }
  return NULL;
}

static void
run_threads (void *(*func) (void *), long n_threads)
{
  pthread_t threads[MOST_THREADS];

  for (long i = 0; i < n_threads; i++)
    pthread_create (&threads[i], NULL, func, (void *) i); /* NOLINT(performance-no-int-to-ptr) */
  if (func == pay && !is_healthy)
    usleep (400000);
  for (long i = 0; i < n_threads && (func != pay || is_healthy); i++)
    pthread_join (threads[i], NULL);
}

int
main (int argc, char **argv)
{
  long start = now (CLOCK_MONOTONIC);
  const char *name = argc > 1 ? argv[1] : "";

  is_healthy = argc > 2;
  sem_init (&turn, 0, 1);
  sink = (strcmp (name, "stall") == 0 ? socketpair (AF_UNIX, SOCK_STREAM, 0, first_pipe) : pipe (first_pipe))
         + pipe (second_pipe);
  if (strcmp (name, "lock") == 0)
    run_threads (post, is_healthy ? 2 : 3);
  else if (strcmp (name, "turns") == 0)
    run_threads (interpret, is_healthy ? 2 : 3);
  else if (strcmp (name, "deadlock") == 0)
    run_threads (pay, 2);
  else if (strcmp (name, "pipeline") == 0)
    run_threads (is_healthy ? run_all_stages : run_stage, is_healthy ? 2 : 3);
  else if (strcmp (name, "phases") == 0)
    run_threads (run_phase, 2);
  else if (strcmp (name, "stall") == 0)
    run_threads (serve, 2);
  else if (strcmp (name, "retry") == 0)
    run_threads (retry, 1);
  else
    {
      prctl (PR_SET_NAME, name);
      fault_ns = burn (240 * MS);
    }
  printf ("%ld %ld\n", fault_ns, now (CLOCK_MONOTONIC) - start);
  return 0;
}
