/* Makes a large experiment: many-events io|heap|wait N. Two threads make about N events between them, under 4,096 call
 * paths that are 7 to 13 frames deep. The I/O spreads over 1,000 files, and the waits over 2,048 locks. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define N_THREADS 2
#define N_LIVE 1024

typedef struct
{
  unsigned long random;
  long n_events;
  int fd;
  void *live[N_LIVE];
  pthread_mutex_t locks[N_LIVE];
  char buffer[4096];
} Worker;

static char kind;
static long n_each;

static __attribute__ ((noinline)) void
act (Worker *self, unsigned choice)
{
  if (kind == 'w')
    {
      pthread_mutex_lock (&self->locks[choice % N_LIVE]);
      self->n_events += pthread_mutex_unlock (&self->locks[choice % N_LIVE]) == 0;
    }
  else if (kind == 'h')
    {
      if (choice % 1000 != 0)
        free (self->live[choice % N_LIVE]);
      self->live[choice % N_LIVE] = malloc (16 + choice % 4000);
      self->n_events += 2;
    }
  else if (self->n_events % 100 == 0)
    {
      char name[64];

      snprintf (name, sizeof name, "files/f%03u", choice % 1000);
      if (self->fd > 0)
        close (self->fd);
      self->fd = open (name, O_CREAT | O_RDWR, 0644);
      self->n_events += 2;
    }
  else if (choice & 1)
    self->n_events += pwrite (self->fd, self->buffer, 1 + choice % 4096, 0) >= 0;
  else
    self->n_events += pread (self->fd, self->buffer, 1 + choice % 4096, 0) >= 0;
}

typedef void Step (Worker *self, unsigned path, unsigned depth);

static Step north, south, east, west;
static Step *const steps[] = { north, south, east, west };

/* The empty statement keeps each a frame and a function of its own. */
#define STEP(name)                                                                                                     \
  static __attribute__ ((noinline)) void name (Worker *self, unsigned path, unsigned depth)                            \
  {                                                                                                                    \
    if (depth > 0)                                                                                                     \
      steps[path % 4](self, path / 4, depth - 1);                                                                      \
    else                                                                                                               \
      act (self, self->random >> 32);                                                                                  \
    __asm__ volatile("# " #name ::: "memory");                                                                         \
  }

STEP (north)
STEP (south)
STEP (east)
STEP (west)

static void *
work (void *data)
{
  Worker *self = data;

  while (self->n_events < n_each)
    {
      self->random ^= self->random << 13;
      self->random ^= self->random >> 7;
      self->random ^= self->random << 17;
      north (self, self->random % 4096, 6 + self->random % 4096 % 7);
    }
  return NULL;
}

int
main (int argc, char **argv)
{
  static Worker workers[N_THREADS];
  pthread_t threads[N_THREADS];

  if (argc != 3)
    return 2;
  kind = argv[1][0];
  n_each = strtol (argv[2], NULL, 10) / N_THREADS;
  mkdir ("files", 0755);
  for (int i = 0; i < N_THREADS; i++)
    {
      workers[i].random = 88172645463325252UL + i;
      pthread_create (&threads[i], NULL, work, &workers[i]);
    }
  for (int i = 0; i < N_THREADS; i++)
    pthread_join (threads[i], NULL);
  return 0;
}
