/* The workloads of record.py and wakes.py: record-load cpu|io|heap|lock|wake COUNT [THREADS]. Prints the seconds that
 * the work took. */
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MAX_THREADS 4
#define STACK_DEPTH 5

static long count;
static int n_threads;
static volatile long sink;
static sem_t turns[2];

static void *
compute (void *unused)
{
  unsigned long value = 1;

  for (long i = 0; i < count; i++)
    value = (value ^ value >> 7) * 6364136223846793005 + 1;
  sink = (long) value;
  return NULL;
}

static void
use_cpu (void)
{
  pthread_t threads[MAX_THREADS];

  for (int i = 0; i < n_threads; i++)
    pthread_create (&threads[i], NULL, compute, NULL);
  for (int i = 0; i < n_threads; i++)
    pthread_join (threads[i], NULL);
}

static void
use_io (void)
{
  int out = open ("data", O_WRONLY | O_CREAT | O_TRUNC, 0644), in = open ("data", O_RDONLY);
  char bytes[16] = "";

  for (long i = 0; i < count / 2; i++)
    sink = write (out, bytes, sizeof bytes) + read (in, bytes, sizeof bytes);
}

static void
use_heap (void)
{
  for (long i = 0; i < count / 2; i++)
    free (malloc (64));
}

static void *
rest (void *unused)
{
  pause ();
  return NULL;
}

/* The C library skips the atomic operations until there is a second thread. */
static void
use_lock (void)
{
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_t thread;

  pthread_create (&thread, NULL, rest, NULL);
  for (long i = 0; i < count; i++)
    {
      pthread_mutex_lock (&mutex);
      sink = i;
      pthread_mutex_unlock (&mutex);
    }
}

static void *
take_turns (void *own)
{
  for (long i = 0; i < count / 2; i++)
    {
      sem_wait (own);
      for (volatile int step = 0; step < 3000; step++)
        continue;
      sem_post (own == turns ? turns + 1 : turns);
    }
  return NULL;
}

static void
use_wakes (void)
{
  pthread_t thread;

  sem_init (&turns[0], 0, 1);
  sem_init (&turns[1], 0, 0);
  pthread_create (&thread, NULL, take_turns, turns + 1);
  take_turns (turns);
  pthread_join (thread, NULL);
}

__attribute__ ((noinline)) static void
descend (int depth, void (*work) (void))
{
  if (depth > 0)
    descend (depth - 1, work);
  else
    work ();
  sink = depth;
}

static double
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double) time.tv_sec + (double) time.tv_nsec / 1e9;
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*run) (void);
  } uses[] = {
    { "cpu", use_cpu }, { "io", use_io }, { "heap", use_heap }, { "lock", use_lock }, { "wake", use_wakes }
  };
  double start = now ();

  if (argc < 3)
    return 2;
  count = strtol (argv[2], NULL, 10);
  n_threads = argc > 3 && strcmp (argv[3], "1") == 0 ? 1 : MAX_THREADS;
  for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
    if (strcmp (argv[1], uses[i].name) == 0)
      descend (STACK_DEPTH, uses[i].run);
  printf ("%f\n", now () - start);
  return 0;
}
