/* Gives each new thread its timer and the bounds of its stack, and reports its beginning and end. */
#include "record/preload/preload.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct
{
  void *(*function) (void *);
  void *argument;
  size_t stack_size;
  int64_t born;
} ThreadStart;

static pthread_key_t farewell_key;

static void
leave_thread (void *unused)
{
  if (is_recording ())
    send_life (STRATA_MESSAGE_FAREWELL, 0, -1, NULL);
  stop_ticks ();
}

void
prepare_threads (void)
{
  pthread_key_create (&farewell_key, leave_thread);
}

static __attribute__ ((noinline)) void
enter_thread (ThreadStart *start)
{
  self.tid = (int32_t) syscall (SYS_gettid);
  /* glibc keeps a thread's descriptor at the top of its stack. */
  self.stack_high = (uintptr_t) pthread_self ();
  self.stack_low = self.stack_high - start->stack_size;
  send_life (STRATA_MESSAGE_THREAD, start->born, -1, NULL);
  self.in_library = true;
  free (start);
  pthread_setspecific (farewell_key, &self);
  self.in_library = false;
  start_ticks ();
}

/* Ends in a tail call, so that it is on no stack. */
static void *
run_thread (void *data)
{
  ThreadStart start = *(ThreadStart *) data;

  enter_thread (data);
  return start.function (start.argument);
}

static ThreadStart *
prepare_thread (const pthread_attr_t *attributes, void *(*function) (void *), void *argument)
{
  pthread_attr_t defaults;
  ThreadStart *start;

  self.in_library = true;
  start = malloc (sizeof *start);
  if (start != NULL)
    {
      *start = (ThreadStart){ function, argument, 0, strata_clock_now () };
      pthread_attr_init (&defaults);
      pthread_attr_getstacksize (attributes != NULL ? attributes : &defaults, &start->stack_size);
      pthread_attr_destroy (&defaults);
    }
  self.in_library = false;
  return start;
}

WRAP (int, pthread_create,
      (pthread_t * thread, const pthread_attr_t *attributes, void *(*function) (void *), void *argument))
{
  ThreadStart *start = is_recording () ? prepare_thread (attributes, function, argument) : NULL;
  int error;

  if (start == NULL)
    return NEXT (pthread_create) (thread, attributes, function, argument);
  error = NEXT (pthread_create) (thread, attributes, run_thread, start);
  if (error != 0)
    free (start);
  return error;
}

/* What its function returns is an int, which passes through run_thread() untouched. */
WRAP (int, thrd_create, (pthread_t * thread, void *(*function) (void *), void *argument))
{
  ThreadStart *start = is_recording () ? prepare_thread (NULL, function, argument) : NULL;

  return NEXT (thrd_create) (thread, start != NULL ? run_thread : function, start != NULL ? start : argument);
}
