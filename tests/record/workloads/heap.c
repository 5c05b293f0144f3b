/* Allocations whose leaks are known. */
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#define FRAME __attribute__ ((noipa)) static

static void *volatile kept;

/* 13 blocks, of which the last, of 65536 bytes, stays. */
FRAME void
grow (void)
{
  void *block = NULL;

  for (size_t size = 16; size <= 65536; size *= 2)
    {
      block = realloc (block, size);
      free (kept);
      kept = malloc (24);
    }
  free (kept);
  kept = block;
}

/* 100 + 256 + 300 bytes stay. */
FRAME void
align (void)
{
  void *block;

  if (posix_memalign (&block, 64, 100) == 0)
    kept = block;
  kept = aligned_alloc (128, 256);
  kept = memalign (32, 300);
  if (posix_memalign (&block, 64, 5000) == 0)
    free (block);
  free (aligned_alloc (128, 1024));
}

/* Nothing stays, although the threads keep taking over each other's addresses. */
FRAME void *
churn (void *unused)
{
  for (int i = 0; i < 5000; i++)
    free (realloc (calloc (10, 200), 4000 + i));
  return NULL;
}

int
main (void)
{
  pthread_t threads[3];

  mallopt (M_ARENA_MAX, 1);
  grow ();
  align ();
  for (int i = 0; i < 3; i++)
    pthread_create (&threads[i], NULL, churn, NULL);
  for (int i = 0; i < 3; i++)
    pthread_join (threads[i], NULL);
  return 0;
}
