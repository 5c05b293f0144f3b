/* Preloaded into the window. For each turn of its main loop, appends its start, its end and its CPU time, in ns,
 * to the file in STRATA_BUSY_LOG. */
#include <dlfcn.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static long long woken, used;

static long long
now (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void
start_turn (void)
{
  woken = now (CLOCK_MONOTONIC);
  used = now (CLOCK_THREAD_CPUTIME_ID);
}

/* A wait for one descriptor is a call to the X server or the bus, in the middle of a turn. */
static int
end_turn (nfds_t n_fds)
{
  static FILE *log;

  if (woken == 0 || n_fds < 2 || gettid () != getpid ())
    return 0;
  if (log == NULL)
    log = fopen (getenv ("STRATA_BUSY_LOG"), "ae");
  if (log != NULL)
    {
      fprintf (log, "%lld %lld %lld\n", woken, now (CLOCK_MONOTONIC), now (CLOCK_THREAD_CPUTIME_ID) - used);
      fflush (log);
    }
  return 1;
}

/* Until a window is shown, there is nothing to stall. */
void
gtk_window_present (void *window)
{
  void (*next) (void *) = dlsym (RTLD_NEXT, "gtk_window_present");

  next (window);
  if (woken == 0)
    start_turn ();
}

int
poll (struct pollfd *fds, nfds_t n_fds, int timeout)
{
  int (*next) (struct pollfd *, nfds_t, int) = dlsym (RTLD_NEXT, "poll");
  int is_main_loop = end_turn (n_fds), result = next (fds, n_fds, timeout);

  if (is_main_loop)
    start_turn ();
  return result;
}

int
ppoll (struct pollfd *fds, nfds_t n_fds, const struct timespec *timeout, const sigset_t *mask)
{
  int (*next) (struct pollfd *, nfds_t, const struct timespec *, const sigset_t *) = dlsym (RTLD_NEXT, "ppoll");
  int is_main_loop = end_turn (n_fds), result = next (fds, n_fds, timeout, mask);

  if (is_main_loop)
    start_turn ();
  return result;
}
