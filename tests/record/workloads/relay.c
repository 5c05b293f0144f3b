/* relay [PROGRAM...]: runs one thread for a time that depends on its own name, then becomes the first PROGRAM. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Most threads fall between two of the recorder's polls, and some span a few. */
#define BRIEF_STAY_US 4000
#define LONG_STAY_US 30000

static void *
stay (void *unused)
{
  unsigned seed = 0;

  for (const char *letter = program_invocation_short_name; *letter != '\0'; letter++)
    seed = seed * 31 + *letter;
  usleep (rand_r (&seed) % 4 == 0 ? LONG_STAY_US : rand_r (&seed) % BRIEF_STAY_US);
  return NULL;
}

int
main (int argc, char **argv)
{
  pthread_t thread;

  if (pthread_create (&thread, NULL, stay, NULL) != 0 || pthread_join (thread, NULL) != 0)
    return 1;
  return argc > 1 ? execv (argv[1], argv + 1) : 0;
}
