/* Functions that take turns, and measure themselves: turns waits|shares|spins|writes. Prints a name and its ns on each
 * line.
 */
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__ ((noipa)) static void
#define TURN(name)                                                                                                     \
  {                                                                                                                    \
#name, name                                                                                                        \
  }
#define COUNT(array) (sizeof (array) / sizeof *(array))

typedef struct
{
  const char *name;
  void (*run) (void);
  long ns;
} Turn;

static const struct timespec moment = { 0, 700000 };
static volatile long sink;
static int ends[2], epoll, semaphores, null;

static long
now (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

static inline __attribute__ ((always_inline)) void
burn (long ns)
{
  for (long start = now (CLOCK_THREAD_CPUTIME_ID); now (CLOCK_THREAD_CPUTIME_ID) - start < ns;)
    for (int i = 0; i < 20000; i++)
      sink = i;
}

FRAME
in_poll (void) { sink = poll (&(struct pollfd){ ends[0], POLLIN }, 1, 1); }

FRAME
in_ppoll (void) { sink = ppoll (&(struct pollfd){ ends[0], POLLIN }, 1, &moment, NULL); }

FRAME
in_select (void) { sink = select (0, NULL, NULL, NULL, &(struct timeval){ 0, 400 }); }

FRAME
in_pselect (void) { sink = pselect (0, NULL, NULL, NULL, &moment, NULL); }

FRAME
in_epoll (void) { sink = epoll_wait (epoll, &(struct epoll_event){ 0 }, 1, 2); }

FRAME
in_futex (void)
{
  static int word;

  sink = syscall (SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &moment);
}

FRAME
in_semop (void) { sink = semtimedop (semaphores, &(struct sembuf){ 0, -1 }, 1, &moment); }

FRAME
in_read (void)
{
  char byte;

  sink = read (ends[0], &byte, 1);
}

FRAME
in_wait (void) { sink = wait (NULL); }

FRAME
start_child (void)
{
  if (fork () != 0)
    return;
  nanosleep (&moment, NULL);
  sink = write (ends[1], "x", 1);
  nanosleep (&moment, NULL);
  _exit (0);
}

FRAME
major (void) { burn (3200000); }

FRAME
minor (void) { burn (800000); }

FRAME
spin_on_poll (void)
{
  for (int i = 0; i < 4000; i++)
    sink = poll (&(struct pollfd){ ends[0], POLLIN }, 1, 0);
}

FRAME
enter_kernel (void)
{
  for (int i = 0; i < 2000; i++)
    sink = getppid ();
}

FRAME
write_briefly (void)
{
  for (int i = 0; i < 2000; i++)
    sink = write (null, "x", 1);
}

FRAME
nap (void) { sink = usleep (1000); }

static void
take_turns (Turn *turns, unsigned n_turns, int n_rounds, clockid_t clock)
{
  for (int round = 0; round < n_rounds; round++)
    for (unsigned i = 0; i < n_turns; i++)
      {
        long start = now (clock);

        turns[i].run ();
        turns[i].ns += now (clock) - start;
      }
  for (unsigned i = 0; i < n_turns; i++)
    printf ("%s %ld\n", turns[i].name, turns[i].ns);
}

int
main (int argc, char **argv)
{
  Turn waits[] = { TURN (in_poll),  TURN (in_ppoll), TURN (in_select),   TURN (in_pselect), TURN (in_epoll),
                   TURN (in_futex), TURN (in_semop), TURN (start_child), TURN (in_read),    TURN (in_wait) };
  Turn spins[] = { TURN (minor), TURN (spin_on_poll), TURN (enter_kernel) };
  Turn writes[] = { TURN (minor), TURN (write_briefly) };
  Turn shares[] = { TURN (minor), TURN (major), TURN (nap) };

  if (argc < 2 || pipe (ends) != 0)
    return 2;
  null = open ("/dev/null", O_WRONLY);
  epoll = epoll_create1 (0);
  semaphores = semget (IPC_PRIVATE, 1, 0600);
  if (strcmp (argv[1], "waits") == 0)
    take_turns (waits, COUNT (waits), 400, CLOCK_MONOTONIC);
  else if (strcmp (argv[1], "spins") == 0)
    take_turns (spins, COUNT (spins), 1200, CLOCK_THREAD_CPUTIME_ID);
  else if (strcmp (argv[1], "writes") == 0)
    take_turns (writes, COUNT (writes), 1600, CLOCK_THREAD_CPUTIME_ID);
  else
    take_turns (shares, COUNT (shares), 1200, CLOCK_THREAD_CPUTIME_ID);
  semctl (semaphores, 0, IPC_RMID);
  return 0;
}
