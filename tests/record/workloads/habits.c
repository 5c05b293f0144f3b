/* Things that programs do and that a recorder could upset. The argument picks one. */
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__ ((noipa)) static

static volatile long sink;

FRAME void
burn (long milliseconds)
{
  struct timespec start, now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &start);
  do
    {
      for (int i = 0; i < 50000; i++)
        sink++;
      clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
    }
  while ((now.tv_sec - start.tv_sec) * 1000 + (now.tv_nsec - start.tv_nsec) / 1000000 < milliseconds);
}

static void *
fork_often (void *sum)
{
  for (int i = 0; i < 10; i++)
    {
      int status = 0;
      pid_t child = fork ();

      if (child == 0 && i % 2 == 0)
        _exit (write (open ("/dev/null", O_WRONLY), "abc", 3) == 3 ? i : 99);
      if (child == 0)
        execl ("/bin/sh", "sh", "-c", "exit 3", NULL);
      waitpid (child, &status, 0);
      *(int *) sum += WEXITSTATUS (status);
    }
  return NULL;
}

static void
fork_from_threads (void)
{
  pthread_t threads[4];
  int sums[4] = { 0 };

  for (int i = 0; i < 4; i++)
    pthread_create (&threads[i], NULL, fork_often, &sums[i]);
  for (int i = 0; i < 4; i++)
    {
      pthread_join (threads[i], NULL);
      printf ("%d\n", sums[i]);
    }
}

/* They are found by the program's run path, and take turns at one address. */
static void
load_plugins (void)
{
  for (int i = 0; i < 4; i++)
    {
      void *plugin = dlopen (i % 2 == 0 ? "first.so" : "second.so", RTLD_NOW);

      if (plugin == NULL)
        exit (1);
      printf ("%d\n", ((int (*) (void)) dlsym (plugin, "enter")) ());
      dlclose (plugin);
    }
}

static void
make_fragile_calls (void)
{
  static char block[4 << 20];
  const struct timespec moment = { 0, 200000 };
  int zero = open ("/dev/zero", O_RDONLY), epoll = epoll_create1 (0), n_upset = 0;
  struct epoll_event event;
  sigset_t all, none;

  sigfillset (&all);
  sigemptyset (&none);
  for (int number = 1; number < NSIG; number++)
    signal (number, SIG_DFL);
  sigprocmask (SIG_BLOCK, &all, NULL);
  for (int i = 0; i < 40; i++)
    {
      burn (3);
      n_upset += ppoll (NULL, 0, &moment, &none) != 0;
      n_upset += epoll_wait (epoll, &event, 1, 1) != 0;
      n_upset += nanosleep (&moment, NULL) != 0;
      for (int j = 0; j < 10; j++)
        n_upset += read (zero, block, sizeof block) != sizeof block;
      n_upset += sigtimedwait (&all, NULL, &moment) >= 0;
    }
  printf ("%d calls failed or came back short; the next descriptor is %d\n", n_upset, dup (0));
}

FRAME void
write_in_handler (int number)
{
  sink = write (STDOUT_FILENO, "signal\n", 7);
}

FRAME void
descend (int depth)
{
  volatile unsigned char *varying = alloca (16 + depth % 64);

  *varying = 0;
  if (depth > 0)
    descend (depth - 1);
  else
    raise (SIGUSR1);
  sink = *varying;
}

static void
use_odd_stacks (void)
{
  signal (SIGUSR1, write_in_handler);
  descend (100);
  usleep (50000);
  descend (100);
  descend (30000);
}

FRAME void
touch (char *pages, long n_pages)
{
  for (long i = 0; i < n_pages; i++)
    {
      pages[i * 4096] = 1;
      if (i % 1000 == 0)
        usleep (20000);
    }
}

static void
fault_pages (void)
{
  const long size = 10000L * 4096;
  char *pages = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  madvise (pages, size, MADV_NOHUGEPAGE);
  touch (pages, 10000);
  printf ("%p %p\n", (void *) pages, (void *) (pages + size));
}

static void *
write_often (void *fd)
{
  for (int i = 0; i < 100000; i++)
    sink = write (*(int *) fd, "abc", 3);
  return NULL;
}

static void
flood (void)
{
  int fd = open ("/dev/null", O_WRONLY);
  pthread_t threads[4];

  for (int i = 0; i < 4; i++)
    pthread_create (&threads[i], NULL, write_often, &fd);
  for (int i = 0; i < 4; i++)
    pthread_join (threads[i], NULL);
}

int old_stat (int version, const char *path, struct stat *status);
__asm__(".symver old_stat, __xstat@GLIBC_2.2.5");

static int
return_late (void *unused)
{
  burn (50);
  return 42;
}

static void
use_rare_calls (void)
{
  struct stat status;
  thrd_t thread;
  int value = 0;

  thrd_create (&thread, return_late, NULL);
  thrd_join (thread, &value);
  printf ("%d %d\n", old_stat (1, "/", &status), value);
}

static void
crash (void)
{
  sink = write (creat ("last-words", 0644), "abc", 3);
  abort ();
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*run) (void);
  } habits[] = {
    { "fork", fork_from_threads },
    { "dlopen", load_plugins },
    { "fragile", make_fragile_calls },
    { "stacks", use_odd_stacks },
    { "faults", fault_pages },
    { "flood", flood },
    { "crash", crash },
    { "rare", use_rare_calls },
  };

  for (unsigned i = 0; argc > 1 && i < sizeof habits / sizeof *habits; i++)
    if (strcmp (argv[1], habits[i].name) == 0)
      habits[i].run ();
  return 0;
}
