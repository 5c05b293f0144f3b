/* Habits that the summary should notice. `habits NAME` has one, and `habits NAME healthy` does the like without it. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define NOINLINE __attribute__ ((noinline, noipa))
#define MIB (1 << 20)

static int healthy;
static char buffer[MIB];
static void *volatile kept;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void
check (int succeeded)
{
  if (!succeeded)
    abort ();
}

static long
get_milliseconds (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* By the thread's CPU clock, so that the work is the same on a busy machine. */
#define BURNER(name)                                                                                                   \
  static NOINLINE void name (long milliseconds)                                                                        \
  {                                                                                                                    \
    for (long end = get_milliseconds (CLOCK_THREAD_CPUTIME_ID) + milliseconds;                                         \
         get_milliseconds (CLOCK_THREAD_CPUTIME_ID) < end;)                                                            \
      for (volatile int i = 0; i < 200000; i++)                                                                        \
        ;                                                                                                              \
  }
BURNER (burn)
BURNER (parse)
BURNER (sort)
BURNER (print)

static void
run_threads (int n, void *(*work) (void *) )
{
  static int numbers[] = { 0, 1, 2, 3 };
  pthread_t threads[4];

  for (int i = 0; i < n; i++)
    check (pthread_create (&threads[i], NULL, work, &numbers[i]) == 0);
  for (int i = 0; i < n; i++)
    pthread_join (threads[i], NULL);
}

static int
make_file (size_t size)
{
  int fd = open ("data", O_RDWR | O_CREAT | O_TRUNC, 0600);

  check (fd >= 0 && ftruncate (fd, (off_t) size) == 0);
  return fd;
}

static void
syncs (void)
{
  int fd = make_file (0);
  long end = get_milliseconds (CLOCK_MONOTONIC) + 100;

  for (int i = 0; i < 60 || (!healthy && get_milliseconds (CLOCK_MONOTONIC) < end); i++)
    check (pwrite (fd, buffer, 512, 0) == 512 && (healthy || fsync (fd) == 0));
  check (fsync (fd) == 0);
}

static void
tiny_writes (void)
{
  FILE *stream = fdopen (make_file (0), "w");

  for (int i = 0; i < 50000; i++)
    check ((healthy ? (ssize_t) fwrite (buffer, 1, 8, stream) : write (fileno (stream), buffer, 8)) == 8);
  fclose (stream);
}

static void
tiny_reads (void)
{
  int fd = make_file (MIB);

  while (read (fd, buffer, healthy ? 65536 : 8) > 0)
    ;
}

static void
reopen (void)
{
  int fd = make_file (4096);

  for (int i = 0; i < 10000; i++)
    {
      if (!healthy)
        fd = close (fd) == 0 ? open ("data", O_RDWR) : -1;
      check (pwrite (fd, buffer, 4096, 0) == 4096);
    }
}

static void
reread (void)
{
  int fd = make_file (400 * MIB);

  for (off_t i = 0; i < 400; i++)
    check (pread (fd, buffer, MIB, healthy ? i % 100 * MIB : 0) == MIB);
}

static void
fail (void)
{
  make_file (0);
  for (int i = 0; i < 500; i++)
    check ((access (healthy ? "data" : "missing", R_OK) == 0) == healthy);
}

static void *
take_turns (void *unused)
{
  for (int i = 0; i < 10; i++)
    {
      pthread_mutex_lock (&lock);
      if (!healthy)
        usleep (5000);
      pthread_mutex_unlock (&lock);
      usleep (healthy ? 20000 : 500);
    }
  return NULL;
}

static void
contend (void)
{
  run_threads (4, take_turns);
}

static void *
work_or_rest (void *unused)
{
  if (healthy)
    usleep (500000);
  else
    burn (50);
  return NULL;
}

static void
crowd (void)
{
  cpu_set_t one;

  CPU_ZERO (&one);
  CPU_SET (sched_getcpu (), &one);
  check (sched_setaffinity (0, sizeof one, &one) == 0);
  run_threads (4, work_or_rest);
}

/* By the wall clock, since the rule looks at shares of the elapsed time. */
static void *
stay_busy (void *unused)
{
  for (long end = get_milliseconds (CLOCK_MONOTONIC) + 400; get_milliseconds (CLOCK_MONOTONIC) < end;)
    burn (1);
  return NULL;
}

static void
serial (void)
{
  for (int i = 0; i < 2 && !healthy; i++)
    stay_busy (NULL);
  run_threads (2, stay_busy);
}

static void *
do_share (void *number)
{
  burn (healthy ? 80 : *(int *) number == 0 ? 400 : 30);
  return NULL;
}

static void
imbalance (void)
{
  run_threads (3, do_share);
}

static void
faults (void)
{
  char *memory = NULL;

  for (int round = 0; round < 60; round++)
    {
      if (memory != NULL && !healthy)
        munmap (memory, 8 * MIB);
      if (memory == NULL || !healthy)
        memory = mmap (NULL, 8 * MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      check (memory != MAP_FAILED);
      madvise (memory, 8 * MIB, MADV_NOHUGEPAGE);
      for (int offset = 0; offset < 8 * MIB; offset += 4096)
        memory[offset] = 1;
    }
}

static NOINLINE void
leak (void)
{
  for (int i = 0; i < 100; i++)
    {
      kept = malloc (20000);
      if (healthy)
        free (kept);
    }
}

static NOINLINE void
churn (void)
{
  for (int i = 0; i < (healthy ? 100 : 100000); i++)
    free (kept = malloc (32));
}

static void
hot_path (void)
{
  burn (healthy ? 150 : 450);
  parse (healthy ? 150 : 20);
  sort (healthy ? 150 : 20);
  print (healthy ? 150 : 20);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*run) (void);
  } habits[] = {
    { "frequent-syncs", syncs },   { "tiny-writes", tiny_writes }, { "tiny-reads", tiny_reads },
    { "reopened-file", reopen },   { "reread-file", reread },      { "failing-calls", fail },
    { "contended-lock", contend }, { "run-queue", crowd },         { "serial-phase", serial },
    { "imbalance", imbalance },    { "page-faults", faults },      { "leaks", leak },
    { "allocation-churn", churn }, { "hot-path", hot_path },
  };

  healthy = argc > 2;
  for (size_t i = 0; argc > 1 && i < sizeof habits / sizeof *habits; i++)
    if (strcmp (argv[1], habits[i].name) == 0)
      {
        habits[i].run ();
        return 0;
      }
  return 2;
}
