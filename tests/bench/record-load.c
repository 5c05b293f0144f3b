/* The workloads of record.py: record-load cpu|io|heap COUNT [THREADS]. Prints the seconds that the work
 * took. */
#include <fcntl.h>
#include <pthread.h>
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
  double start = now ();

  if (argc < 3)
    return 2;
  count = strtol (argv[2], NULL, 10);
  n_threads = argc > 3 && strcmp (argv[3], "1") == 0 ? 1 : MAX_THREADS;
  descend (STACK_DEPTH, strcmp (argv[1], "cpu") == 0 ? use_cpu : strcmp (argv[1], "io") == 0 ? use_io : use_heap);
  printf ("%f\n", now () - start);
  return 0;
}
