/* One rank of a job: rank NUMBER MILLISECONDS
 *
 * Rank 0 computes for that long and any other for four times as long, half of it in a thread and half in a child. It
 * then writes to the file “mark-NUMBER”, and prints its number and the time of day just before and after that. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif

static long long
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

__attribute__ ((noinline)) static void *
solve (void *length)
{
  for (long long end = read_clock (CLOCK_THREAD_CPUTIME_ID) + *(long long *) length;
       read_clock (CLOCK_THREAD_CPUTIME_ID) < end;)
    for (volatile int i = 0; i < 50000; i++)
      continue;
  return NULL;
}

static void
work (long long half)
{
  pthread_t thread;

  if (fork () == 0)
    {
      solve (&half);
      _exit (0);
    }
  wait (NULL);
  pthread_create (&thread, NULL, solve, &half);
  pthread_join (thread, NULL);
}

int
main (int argc, char **argv)
{
  char name[32];

  if (argc != 3)
    return 2;

  long rank = strtol (argv[1], NULL, 10);
#ifdef WITH_MPI
  MPI_Init (&argc, &argv);
#endif
  work (strtol (argv[2], NULL, 10) * (rank == 0 ? 1 : 4) * 500000);
  snprintf (name, sizeof name, "mark-%ld", rank);

  int fd = open (name, O_WRONLY | O_CREAT, 0600);
  long long before = read_clock (CLOCK_REALTIME);
  if (write (fd, "x", 1) != 1)
    return 1;
  printf ("%ld %lld %lld\n", rank, before, read_clock (CLOCK_REALTIME));
#ifdef WITH_MPI
  MPI_Barrier (MPI_COMM_WORLD);
  MPI_Finalize ();
#endif
  return 0;
}
