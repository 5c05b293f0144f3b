/* Work that a recorder could miss or misname. The argument picks one kind. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__ ((noipa)) static

static volatile long sink;
static char **arguments;
static sem_t done;
pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

FRAME void
burn (long microseconds)
{
  struct timespec start, now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &start);
  do
    {
      for (int i = 0; i < 20000; i++)
        sink = i;
      clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
    }
  while ((now.tv_sec - start.tv_sec) * 1000000 + (now.tv_nsec - start.tv_nsec) / 1000 < microseconds);
}

static void
print_cpu_time (void)
{
  struct rusage own, children;

  getrusage (RUSAGE_SELF, &own);
  getrusage (RUSAGE_CHILDREN, &children);
  printf ("%ld\n",
          (own.ru_utime.tv_sec + own.ru_stime.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) * 1000000000
              + (own.ru_utime.tv_usec + own.ru_stime.tv_usec + children.ru_utime.tv_usec + children.ru_stime.tv_usec)
                    * 1000);
}

FRAME void *
work_briefly (void *unused)
{
  burn (100);
  sink = 0;
  return NULL;
}

static void
start_brief_threads (void)
{
  for (int i = 0; i < 3000; i++)
    {
      pthread_t thread;

      pthread_create (&thread, NULL, work_briefly, NULL);
      pthread_join (thread, NULL);
    }
  print_cpu_time ();
}

static void
start_brief_processes (void)
{
  for (int i = 0; i < 600; i++)
    if (fork () == 0)
      _exit (work_briefly (NULL) != NULL);
    else
      wait (NULL);
  print_cpu_time ();
}

static void *
nap_and_write (void *unused)
{
  for (int i = 0; i < 5; i++)
    usleep (100000);
  sink = write (STDOUT_FILENO, ".", 1);
  return NULL;
}

static void
start_a_crowd (void)
{
  static pthread_t threads[2000];
  pthread_attr_t attributes;

  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, 65536);
  for (unsigned i = 0; i < sizeof threads / sizeof *threads; i++)
    if (pthread_create (&threads[i], &attributes, nap_and_write, NULL) != 0)
      exit (1);
  for (unsigned i = 0; i < sizeof threads / sizeof *threads; i++)
    pthread_join (threads[i], NULL);
}

FRAME void
on_timer (union sigval unused)
{
  burn (200000);
  sink = write (creat ("from-timer", 0644), "abcde", 5);
  sem_post (&done);
}

/* The C library starts the thread itself, with every signal blocked. */
static void
use_timer_thread (void)
{
  timer_t timer;

  sem_init (&done, 0, 0);
  timer_create (CLOCK_MONOTONIC, &(struct sigevent){ .sigev_notify = SIGEV_THREAD, .sigev_notify_function = on_timer },
                &timer);
  timer_settime (timer, 0, &(struct itimerspec){ .it_value.tv_nsec = 1000000 }, NULL);
  sem_wait (&done);
}

FRAME void
on_signal (int number)
{
  burn (200000);
  sink = write (creat ("from-handler", 0644), "abc", 3);
}

static void
work_in_handler (void)
{
  static char stack[65536];
  struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_ONSTACK };

  sigfillset (&action.sa_mask);
  sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
  sigaction (SIGALRM, &action, NULL);
  ualarm (20000, 0);
  pause ();
}

static void
close_behind_the_library (void)
{
  int fd = creat ("first", 0644);

  sink = write (fd, "a", 1);
  syscall (SYS_close, fd);
  sink = write ((int) syscall (SYS_creat, "second", 0644), "bb", 2);
}

static void *
pass_gate (void *unused)
{
  pthread_mutex_lock (&gate);
  return NULL;
}

static void
leave_a_waiter (void)
{
  pthread_t thread;

  pthread_mutex_lock (&gate);
  pthread_create (&thread, NULL, pass_gate, NULL);
  usleep (400000);
}

static void
talk_over_loopback (void)
{
  struct sockaddr_in server = { AF_INET, 0, { htonl (INADDR_LOOPBACK) } }, client = server;
  int listener = socket (AF_INET, SOCK_STREAM, 0), out = socket (AF_INET, SOCK_STREAM, 0);
  socklen_t size = sizeof server;
  char bytes[8];

  if (bind (listener, (struct sockaddr *) &server, size) != 0 || listen (listener, 1) != 0
      || getsockname (listener, (struct sockaddr *) &server, &size) != 0
      || connect (out, (struct sockaddr *) &server, size) != 0)
    exit (1);
  sink = write (out, "hello", 5);
  sink = read (accept (listener, (struct sockaddr *) &client, &size), bytes, sizeof bytes);
  printf ("%d %d\n", ntohs (client.sin_port), ntohs (server.sin_port));
}

static void
set_title (void)
{
  size_t room = strlen (arguments[0]) + 1 + strlen (arguments[1]);

  if (fork () == 0)
    {
      strncpy (arguments[0], "db: writer", room);
      usleep (100000);
      exit (0);
    }
  wait (NULL);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*run) (void);
  } kinds[] = {
    { "brief-threads", start_brief_threads },
    { "brief-processes", start_brief_processes },
    { "timer-thread", use_timer_thread },
    { "handler", work_in_handler },
    { "raw-close", close_behind_the_library },
    { "waiter", leave_a_waiter },
    { "loopback", talk_over_loopback },
    { "title", set_title },
    { "crowd", start_a_crowd },
  };

  arguments = argv;
  for (unsigned i = 0; argc > 1 && i < sizeof kinds / sizeof *kinds; i++)
    if (strcmp (argv[1], kinds[i].name) == 0)
      kinds[i].run ();
  return 0;
}
