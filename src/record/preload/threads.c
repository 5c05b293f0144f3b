/* Reports each new thread as it begins, with the bounds of its stack and its function. */
#include "record/preload/life.h"
#include "record/preload/wakes.h"

#include <pthread.h>

/* A thread that finds none free is announced by its first wrapped call instead. */
#define N_STARTS 1024

typedef struct
{
  void *(*function) (void *); /* NULL while it is free */
  void *argument;
  size_t stack_size;
  int64_t born;
} ThreadStart;

static ThreadStart starts[N_STARTS];

static void
release_start (ThreadStart *start)
{
  __atomic_store_n (&start->function, NULL, __ATOMIC_RELEASE);
}

/* Ends in a tail call, so that it is on no stack. */
static void *
run_thread (void *data)
{
  ThreadStart start = *(ThreadStart *) data;

  release_start (data);
  enter_thread (start.born, start.function, start.stack_size);
  return start.function (start.argument);
}

static NOINLINE size_t
find_stack_size (const pthread_attr_t *attributes)
{
  bool was_in_library = self.in_library;
  pthread_attr_t defaults;
  size_t size = 0;

  self.in_library = true;
  pthread_attr_init (&defaults);
  pthread_attr_getstacksize (attributes != NULL ? attributes : &defaults, &size);
  pthread_attr_destroy (&defaults);
  self.in_library = was_in_library;
  return size;
}

static ThreadStart *
claim_start (const pthread_attr_t *attributes, void *(*function) (void *), void *argument)
{
  for (ThreadStart *start = starts; start < starts + N_STARTS && function != NULL; start++)
    {
      void *(*none) (void *) = NULL;

      if (start->function != NULL
          || !__atomic_compare_exchange_n (&start->function, &none, function, false, __ATOMIC_ACQUIRE,
                                           __ATOMIC_RELAXED))
        continue;
      start->argument = argument;
      start->stack_size = find_stack_size (attributes);
      start->born = get_time ();
      return start;
    }
  return NULL;
}

WRAP (int, pthread_create,
      (pthread_t * thread, const pthread_attr_t *attributes, void *(*function) (void *), void *argument))
{
  ThreadStart *start = is_recording () ? claim_start (attributes, function, argument) : NULL;
  int error;

  if (start == NULL)
    return NEXT (pthread_create) (thread, attributes, function, argument);
  send_wake (start->born, STRATA_ON_NEW_THREAD, 0, 0, 1);
  error = NEXT (pthread_create) (thread, attributes, run_thread, start);
  if (error != 0)
    release_start (start);
  return error;
}

/* What its function returns is an int, which passes through run_thread() untouched. */
WRAP (int, thrd_create, (pthread_t * thread, void *(*function) (void *), void *argument))
{
  ThreadStart *start = is_recording () ? claim_start (NULL, function, argument) : NULL;
  int error;

  if (start == NULL)
    return NEXT (thrd_create) (thread, function, argument);
  send_wake (start->born, STRATA_ON_NEW_THREAD, 0, 0, 1);
  error = NEXT (thrd_create) (thread, run_thread, start);
  if (error != 0)
    release_start (start);
  return error;
}
