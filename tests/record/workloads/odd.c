/* Unusual but valid programs: odd HABIT. Each ends by printing "ok". */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define GUARD 65536
#define N_LATER_WRITES 200000

static volatile long sink;
static int null;

static void
require (int condition, const char *what)
{
  if (condition)
    return;
  printf ("%s\n", what);
  exit (1);
}

static void
spin (long millions)
{
  for (long i = 0; i < millions * 1000000; i++)
    sink = i;
}

__attribute__ ((noinline)) static void
work (void)
{
  spin (60);
  sink = close (open ("/dev/null", O_RDONLY));
}

static void
work_in_handler (int number)
{
  work ();
}

static stack_t
make_stack (size_t size)
{
  char *memory = mmap (NULL, GUARD + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  mprotect (memory + GUARD, size, PROT_READ | PROT_WRITE);
  return (stack_t){ .ss_sp = memory + GUARD, .ss_size = size };
}

static void
use_small_coroutine (void)
{
  static ucontext_t caller, coroutine;

  getcontext (&coroutine);
  coroutine.uc_stack = make_stack (4096);
  coroutine.uc_link = &caller;
  makecontext (&coroutine, work, 0);
  swapcontext (&caller, &coroutine);
}

static void *
fill_stack (void *unused)
{
  volatile char used[6000];

  used[0] = 1;
  work ();
  sink = used[0] != 0;
  return NULL;
}

static void
use_small_thread (void)
{
  pthread_attr_t attributes;
  pthread_t thread;

  pthread_attr_init (&attributes);
  pthread_attr_setstacksize (&attributes, 16384);
  require (pthread_create (&thread, &attributes, fill_stack, NULL) == 0, "no thread");
  pthread_join (thread, NULL);
}

static void
use_signal_stacks (void)
{
  stack_t small = make_stack (16384);

  sigaltstack (&small, NULL);
  sigaction (SIGUSR1, &(struct sigaction){ .sa_handler = work_in_handler, .sa_flags = SA_ONSTACK }, NULL);
  raise (SIGUSR1);
  munmap (small.ss_sp, small.ss_size);
  work ();
}

static void
use_every_signal (void)
{
  sigset_t all, pending;
  int number = 0;

  for (int i = 1; i < NSIG; i++)
    sysv_signal (i, SIG_DFL);
  work ();
  sigfillset (&all);
  sigprocmask (SIG_BLOCK, &all, NULL);
  work ();
  sigpending (&pending);
  require (sigisemptyset (&pending), "a signal is pending");
  for (int i = SIGRTMIN; i <= SIGRTMAX; i++)
    require (raise (i) == 0 && sigwait (&all, &number) == 0 && number == i, "a signal is lost");
}

static void
lock_memory (void)
{
  require (mlockall (MCL_CURRENT | MCL_FUTURE) == 0, "mlockall failed");
  work ();
}

static void
forbid_time_stamps (void)
{
  prctl (PR_SET_TSC, PR_TSC_SIGSEGV);
  work ();
}

static void
confine (void)
{
  struct sock_filter rules[] = {
    BPF_STMT (BPF_LD | BPF_W | BPF_ABS, 0),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 2, 0),
    BPF_JUMP (BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 1, 0),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    BPF_STMT (BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };

  prctl (PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  require (prctl (PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ sizeof rules / sizeof *rules, rules })
               == 0,
           "no filter");
  spin (60);
}

static void *
write_until_cancelled (void *unused)
{
  pthread_setcanceltype (PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  for (;;)
    sink = write (null, "x", 1);
  return NULL;
}

static void
write_later (void)
{
  int fd = creat ("later", 0644);

  for (int i = 0; i < N_LATER_WRITES; i++)
    sink = write (fd, "y", 1);
}

static void
cancel_writers (void)
{
  for (int i = 0; i < 100; i++)
    {
      pthread_t thread;

      pthread_create (&thread, NULL, write_until_cancelled, NULL);
      usleep (300);
      pthread_cancel (thread);
      pthread_join (thread, NULL);
    }
  write_later ();
}

static sigjmp_buf way_out;

static void
jump (int number)
{
  siglongjmp (way_out, 1);
}

static void
jump_out_of_writes (void)
{
  signal (SIGALRM, jump);
  for (volatile int i = 0; i < 100; i++)
    if (sigsetjmp (way_out, 1) == 0)
      for (ualarm (300, 0);;)
        sink = write (null, "x", 1);
  write_later ();
}

/* Some of them stop in the middle of reporting a call. */
static void
stop_writers (void)
{
  pid_t children[20];

  for (int i = 0; i < 20; i++)
    {
      if ((children[i] = fork ()) == 0)
        write_until_cancelled (NULL);
      usleep (3000);
      kill (children[i], SIGSTOP);
    }
  write_later ();
  for (int i = 0; i < 20; i++)
    {
      kill (children[i], SIGKILL);
      waitpid (children[i], NULL, 0);
    }
}

/* No library can wrap this. */
static long
call_directly (long number, long first, long second, long third, long fourth)
{
  register long r10 __asm__("r10") = fourth;

  __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third), "r"(r10) : "rcx", "r11", "memory");
  return number;
}

static void *
drain (void *fd)
{
  static char bytes[1 << 16];

  while (read (*(int *) fd, bytes, sizeof bytes) > 0)
    ;
  return NULL;
}

static void
call_without_library (void)
{
  static char block[1 << 20];
  int zero = open ("/dev/zero", O_RDONLY), epoll = epoll_create1 (0), ends[2];
  struct epoll_event event;
  pthread_t thread;

  require (socketpair (AF_UNIX, SOCK_STREAM, 0, ends) == 0, "no sockets");
  pthread_create (&thread, NULL, drain, &ends[0]);
  for (int i = 0; i < 300; i++)
    {
      spin (1);
      require (call_directly (SYS_epoll_wait, epoll, (long) &event, 1, 1) == 0, "epoll_wait failed");
      require (call_directly (SYS_nanosleep, (long) &(struct timespec){ 0, 20000 }, 0, 0, 0) == 0, "nanosleep failed");
      for (int j = 0; j < 5; j++)
        require (call_directly (SYS_read, zero, (long) block, sizeof block, 0) == sizeof block, "short read");
      require (call_directly (SYS_write, ends[1], (long) block, sizeof block, 0) == sizeof block, "short write");
    }
}

/* The old condition variable is one word, which the new functions would write beyond. */
int old_init (void *condition, void *attributes);
int old_wait (void *condition, pthread_mutex_t *lock, const struct timespec *until);
__asm__(".symver old_init, pthread_cond_init@GLIBC_2.2.5");
__asm__(".symver old_wait, pthread_cond_timedwait@GLIBC_2.2.5");

static void
use_old_condition (void)
{
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  char memory[64] __attribute__ ((aligned (8))), before[sizeof memory];

  memset (memory, 0x55, sizeof memory);
  old_init (memory, NULL);
  memcpy (before, memory, sizeof memory);
  pthread_mutex_lock (&lock);
  old_wait (memory, &lock, &(struct timespec){ 0 });
  require (memcmp (memory + sizeof (void *), before + sizeof (void *), sizeof memory - sizeof (void *)) == 0,
           "the memory after the condition was changed");
}

static long
now_ms (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/* These calls fail with EINTR even for a signal without a handler. */
static void *
wait_for_nothing (void *has_ended)
{
  const struct timespec timeout = { 0, 250000000 };
  int epoll = epoll_create1 (0), semaphores = semget (IPC_PRIVATE, 1, 0600);
  long start = now_ms ();
  sigset_t none;

  sigemptyset (&none);

  int timed_out = semtimedop (semaphores, &(struct sembuf){ 0, -1 }, 1, &timeout) < 0 && errno == EAGAIN;
  semctl (semaphores, 0, IPC_RMID);
  require (timed_out, "semtimedop was interrupted");
  require (sigtimedwait (&none, NULL, &timeout) < 0 && errno == EAGAIN, "sigtimedwait was interrupted");
  require (epoll_wait (epoll, &(struct epoll_event){ 0 }, 1, 250) == 0, "epoll_wait was interrupted");
  require (now_ms () - start >= 749, "a timeout came early");
  *(volatile int *) has_ended = 1;
  return NULL;
}

/* From the first byte on @start until @parent ends. */
static void
send_ignored_signals (pid_t parent, int start)
{
  if (read (start, &(char){ 0 }, 1) == 1)
    while (getppid () == parent && kill (parent, SIGCHLD) == 0)
      usleep (50);
  _exit (0);
}

/* The signals go on until the waits are over, so a timeout that began anew at each would never come. They start after
 * pthread_create, which blocks them for a moment: the kernel keeps a blocked signal, and it would end a wait. */
static void
get_ignored_signals (void)
{
  volatile int has_ended = 0;
  pid_t parent = getpid ();
  pthread_t waiter;
  int start[2];

  require (pipe (start) == 0, "no pipe");

  pid_t child = fork ();
  require (child >= 0, "no child");
  if (child == 0)
    {
      close (start[1]);
      send_ignored_signals (parent, start[0]);
    }
  pthread_create (&waiter, NULL, wait_for_nothing, (void *) &has_ended);
  require (write (start[1], "", 1) == 1, "the signals did not start");
  while (!has_ended)
    spin (1);
  kill (child, SIGKILL);
  waitpid (child, NULL, 0);
}

static void
handle_once (int number)
{
  signal (number, SIG_DFL);
}

static void
get_handled_signal (void)
{
  int epoll = epoll_create1 (0);

  signal (SIGALRM, handle_once);
  spin (100);
  ualarm (50000, 0);
  require (epoll_wait (epoll, &(struct epoll_event){ 0 }, 1, 5000) < 0 && errno == EINTR, "a signal was hidden");
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *name;
    void (*run) (void);
  } habits[] = {
    { "plain", work },
    { "coroutine", use_small_coroutine },
    { "small-thread", use_small_thread },
    { "signal-stacks", use_signal_stacks },
    { "every-signal", use_every_signal },
    { "ignored-signals", get_ignored_signals },
    { "handled-signal", get_handled_signal },
    { "lock-memory", lock_memory },
    { "no-time-stamps", forbid_time_stamps },
    { "confined", confine },
    { "cancel", cancel_writers },
    { "jump", jump_out_of_writes },
    { "stop", stop_writers },
    { "direct-calls", call_without_library },
    { "old-condition", use_old_condition },
  };

  null = open ("/dev/null", O_WRONLY);
  for (unsigned i = 0; argc > 1 && i < sizeof habits / sizeof *habits; i++)
    if (strcmp (argv[1], habits[i].name) == 0)
      {
        habits[i].run ();
        _exit (write (STDOUT_FILENO, "ok\n", 3) != 3);
      }
  return 2;
}
