/* One named thread for each way of waiting, each of which lasts 0.4 s or more. Prints the mutex's address. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__ ((noipa)) static

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER, guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wakeup = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t ready;
static int is_over, pipe_ends[2], socket_ends[2];
static volatile long sink;

FRAME void
on_mutex (void)
{
  sink = pthread_mutex_lock (&held);
}

FRAME void
on_condition (void)
{
  pthread_mutex_lock (&guard);
  while (!is_over)
    pthread_cond_wait (&wakeup, &guard);
  sink = pthread_mutex_unlock (&guard);
}

FRAME void
on_pipe (void)
{
  char byte;

  sink = read (pipe_ends[0], &byte, 1);
}

FRAME void
on_socket (void)
{
  char byte;

  sink = recv (socket_ends[0], &byte, 1, 0);
}

FRAME void
on_timer (void)
{
  sink = usleep (500000);
}

FRAME void
on_child (void)
{
  pid_t child = fork ();

  if (child == 0)
    {
      pthread_setname_np (pthread_self (), "forked");
      _exit (usleep (500000));
    }
  sink = waitpid (child, NULL, 0);
}

static void
spin (void)
{
  struct timespec used = { 0 };

  while (used.tv_nsec < 200000000)
    {
      for (int i = 0; i < 100000; i++)
        sink++;
      clock_gettime (CLOCK_THREAD_CPUTIME_ID, &used);
    }
}

static int
compare (const void *a, const void *b)
{
  spin ();
  return 0;
}

/* The stack leads through the C library and back. */
FRAME void
on_cpu (void)
{
  int pair[2] = { 0 };

  qsort (pair, 2, sizeof *pair, compare);
  sink = pair[0];
}

typedef struct
{
  const char *name;
  void (*wait) (void);
  pthread_t thread;
} Role;

static Role roles[] = {
  { "timer", on_timer }, { "mutex", on_mutex },   { "condition", on_condition },
  { "pipe", on_pipe },   { "socket", on_socket }, { "child", on_child },
  { "cpu", on_cpu },
};

static void *
play (void *data)
{
  Role *role = data;

  pthread_setname_np (pthread_self (), role->name);
  pthread_barrier_wait (&ready);
  role->wait ();
  return NULL;
}

int
main (void)
{
  const unsigned n_roles = sizeof roles / sizeof *roles;

  if (pipe (pipe_ends) != 0 || socketpair (AF_UNIX, SOCK_STREAM, 0, socket_ends) != 0)
    return 1;
  printf ("%p\n", (void *) &held);
  fflush (stdout);
  pthread_mutex_lock (&held);
  pthread_barrier_init (&ready, NULL, n_roles + 1);
  for (unsigned i = 0; i < n_roles; i++)
    pthread_create (&roles[i].thread, NULL, play, &roles[i]);
  pthread_barrier_wait (&ready);
  pthread_join (roles[0].thread, NULL);

  pthread_mutex_unlock (&held);
  pthread_mutex_lock (&guard);
  is_over = 1;
  pthread_cond_signal (&wakeup);
  pthread_mutex_unlock (&guard);
  sink = write (pipe_ends[1], "x", 1) + write (socket_ends[1], "x", 1);
  for (unsigned i = 1; i < n_roles; i++)
    pthread_join (roles[i].thread, NULL);
  return 0;
}
