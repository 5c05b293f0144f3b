/* Four threads, each in waits of a known length: for a mutex, a pipe, poll(), and five sleeps one after another. */
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int ends[2];

static void *
locker (void *unused)
{
  pthread_mutex_lock (&mutex);
  pthread_mutex_unlock (&mutex);
  return NULL;
}

static void *
reader (void *unused)
{
  char byte;

  return read (ends[0], &byte, 1) == 1 ? NULL : &mutex;
}

static void *
poller (void *unused)
{
  poll (NULL, 0, 1200);
  return NULL;
}

static void *
napper (void *unused)
{
  for (int i = 0; i < 5; i++)
    usleep (250000);
  return NULL;
}

int
main (void)
{
  void *(*const starts[]) (void *) = { locker, reader, poller, napper };
  pthread_t threads[4];

  if (pipe (ends) != 0)
    return 1;
  pthread_mutex_lock (&mutex);
  for (int i = 0; i < 4; i++)
    pthread_create (&threads[i], NULL, starts[i], NULL);
  usleep (1400000);
  pthread_mutex_unlock (&mutex);
  if (write (ends[1], "", 1) != 1)
    return 1;
  for (int i = 0; i < 4; i++)
    pthread_join (threads[i], NULL);
  return 0;
}
