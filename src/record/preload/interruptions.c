#include "record/preload/interruptions.h"

#include "record/preload/state.h"

#include <signal.h>

#define SECOND 1000000000
#define MILLISECOND 1000000
/* How long after a stop the thread that was interrupted may get a CPU. */
#define LONGEST_DELAY (200 * (int64_t) MILLISECOND)
#define N_SIGNALS 64
/* The C library keeps these for its threads. */
#define IS_RESERVED(number) ((number) == 32 || (number) == 33)

static bool
is_watching (void)
{
  return channel != NULL && !is_confined;
}

/* A handler may have taken itself away as it ran, but that leaves flags which only an exec clears. */
static bool
may_have_run_handler (void)
{
  for (int number = 1; number <= N_SIGNALS; number++)
    {
      struct
      {
        void (*handler) (int);
        unsigned long flags, restorer, mask;
      } action = { 0 };

      if (SYSTEM_CALL (rt_sigaction, number, NULL, &action, sizeof action.mask) != 0)
        return true;
      /* Ignoring a signal leaves flags too, and many programs that have no handler ignore SIGPIPE. */
      if (IS_RESERVED (number) || (number == SIGPIPE && action.handler == SIG_IGN))
        continue;
      if (action.flags != 0 || (action.handler != SIG_DFL && action.handler != SIG_IGN))
        return true;
    }
  return false;
}

bool
should_resume (Attempts *attempts)
{
  if (errno != EINTR || !is_watching ())
    return false;

  int64_t now = get_time ();
  bool is_near_stop = __atomic_load_n (&channel->n_stops, __ATOMIC_SEQ_CST) > 0
                      || now - __atomic_load_n (&channel->last_stop_end, __ATOMIC_SEQ_CST) < LONGEST_DELAY;
  if (!is_near_stop || may_have_run_handler ())
    return false;
  attempts->passed = attempts->start != 0 ? now - attempts->start : 0;
  errno = attempts->saved_errno;
  return true;
}

static void
start_clock (Attempts *attempts)
{
  if (attempts->start == 0 && is_watching ())
    attempts->start = get_time ();
}

int
get_milliseconds_left (Attempts *attempts, int timeout)
{
  int64_t left = timeout - attempts->passed / MILLISECOND;

  if (timeout <= 0)
    return timeout;
  start_clock (attempts);
  return left > 0 ? (int) left : 0;
}

/* The timeout is read only once the kernel has accepted its address. */
const struct timespec *
get_time_left (Attempts *attempts, const struct timespec *timeout)
{
  if (timeout != NULL)
    start_clock (attempts);
  if (timeout == NULL || attempts->passed == 0)
    return timeout;

  struct timespec left = { timeout->tv_sec - attempts->passed / SECOND, timeout->tv_nsec - attempts->passed % SECOND };
  if (left.tv_nsec < 0)
    left = (struct timespec){ left.tv_sec - 1, left.tv_nsec + SECOND };
  attempts->left = left.tv_sec >= 0 ? left : (struct timespec){ 0 };
  return &attempts->left;
}
