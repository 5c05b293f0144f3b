/* For each way of waiting, one thread waits in turn for two others: wakes threads|processes. It waits in await_a() for
 * the one whose name ends in "-a", and in await_b() for the other. */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* musl comes without the headers of Linux. */
#define FUTEX_WAIT 0
#define FUTEX_WAKE 1

#define ROUNDS 6
#define HELD_US 30000
#define COUNT(array) (sizeof (array) / sizeof *(array))

typedef enum
{
  MUTEX,
  RWLOCK,
  CONDITION,
  SEMAPHORE,
  BARRIER,
  FUTEX,
  PIPE,
  SOCKET,
  EVENTFD,
  POLL,
  EPOLL,
  FLOCK,
  SIGNAL,
  END
} Way;

static const char *const names[] = { "mutex",  "rwlock",  "condition", "semaphore", "barrier", "futex",  "pipe",
                                     "socket", "eventfd", "poll",      "epoll",     "flock",   "signal", "end" };

typedef struct
{
  Way way;
  atomic_int n_prepared, n_done, n_released;
  pthread_mutex_t mutex;
  pthread_rwlock_t rwlock;
  pthread_cond_t condition;
  pthread_barrier_t barrier;
  sem_t semaphore;
  int ends[2], epoll;
  pthread_t waiter;
} Stage;

typedef struct
{
  Stage *stage;
  int side;
} Waker;

static int in_processes;
static pid_t first_process;
static volatile long sink;

static void
take_name (const Waker *waker)
{
  char name[16];

  snprintf (name, sizeof name, "%s-%c", names[waker->stage->way], 'a' + waker->side);
  prctl (PR_SET_NAME, name);
}

static void
sleep_until (const atomic_int *counter, int value)
{
  while (*counter < value)
    usleep (2000);
}

static void
release (Stage *stage, int file)
{
  uint64_t one = 1;

  if (stage->way == CONDITION)
    pthread_mutex_lock (&stage->mutex);
  stage->n_released++;
  if (stage->way == MUTEX || stage->way == CONDITION)
    pthread_mutex_unlock (&stage->mutex);
  if (stage->way == RWLOCK)
    pthread_rwlock_unlock (&stage->rwlock);
  else if (stage->way == CONDITION)
    pthread_cond_signal (&stage->condition);
  else if (stage->way == SEMAPHORE)
    sem_post (&stage->semaphore);
  else if (stage->way == BARRIER)
    pthread_barrier_wait (&stage->barrier);
  else if (stage->way == FUTEX)
    syscall (SYS_futex, &stage->n_released, FUTEX_WAKE, 1);
  else if (stage->way >= PIPE && stage->way <= EPOLL)
    sink = write (stage->ends[1], &one, sizeof one);
  else if (stage->way == FLOCK)
    flock (file, LOCK_UN);
  else if (stage->way == SIGNAL)
    sink = in_processes ? kill (first_process, SIGUSR1) : pthread_kill (stage->waiter, SIGUSR1);
}

static void *
wake (void *data)
{
  const Waker *waker = data;
  Stage *stage = waker->stage;
  int file = open ("lock", O_RDWR | O_CREAT, 0666);

  take_name (waker);
  for (int round = waker->side; round < ROUNDS; round += 2)
    {
      sleep_until (&stage->n_done, round + 1);
      if (stage->way == MUTEX)
        pthread_mutex_lock (&stage->mutex);
      else if (stage->way == RWLOCK)
        pthread_rwlock_wrlock (&stage->rwlock);
      else if (stage->way == FLOCK)
        flock (file, LOCK_EX);
      stage->n_prepared++;
      usleep (HELD_US);
      release (stage, file);
    }
  return NULL;
}

static void *
live_briefly (void *waker)
{
  take_name (waker);
  usleep (HELD_US);
  return NULL;
}

/* Returns the pid, or 0 for a thread. */
static pid_t
start (void *(*func) (void *), Waker *waker, pthread_t *thread)
{
  pid_t child = in_processes ? fork () : 0;

  if (!in_processes)
    pthread_create (thread, NULL, func, waker);
  else if (child == 0)
    _exit (func (waker) != NULL);
  return child;
}

static void
finish (pid_t child, pthread_t thread)
{
  sink = in_processes ? waitpid (child, NULL, 0) : pthread_join (thread, NULL);
}

static void
await (Stage *stage, int round, int file)
{
  uint64_t value;
  sigset_t signals;
  pthread_t thread = 0;

  sigemptyset (&signals);
  sigaddset (&signals, SIGUSR1);
  if (stage->way == MUTEX || stage->way == CONDITION)
    {
      pthread_mutex_lock (&stage->mutex);
      while (stage->way == CONDITION && stage->n_released <= round)
        pthread_cond_wait (&stage->condition, &stage->mutex);
      pthread_mutex_unlock (&stage->mutex);
    }
  else if (stage->way == RWLOCK && pthread_rwlock_rdlock (&stage->rwlock) == 0)
    pthread_rwlock_unlock (&stage->rwlock);
  else if (stage->way == SEMAPHORE)
    sem_wait (&stage->semaphore);
  else if (stage->way == BARRIER)
    pthread_barrier_wait (&stage->barrier);
  else if (stage->way == POLL)
    poll (&(struct pollfd){ stage->ends[0], POLLIN }, 1, -1);
  else if (stage->way == EPOLL)
    epoll_wait (stage->epoll, &(struct epoll_event){ 0 }, 1, -1);
  else if (stage->way == FLOCK && flock (file, LOCK_EX) == 0)
    flock (file, LOCK_UN);
  else if (stage->way == SIGNAL)
    sigwaitinfo (&signals, NULL);
  else if (stage->way == END)
    {
      Waker waker = { stage, round % 2 };
      pid_t child = start (live_briefly, &waker, &thread);

      finish (child, thread);
    }
  while (stage->way == FUTEX && stage->n_released <= round)
    syscall (SYS_futex, &stage->n_released, FUTEX_WAIT, round, NULL);
  if (stage->way >= PIPE && stage->way <= EPOLL)
    sink = read (stage->ends[0], &value, sizeof value);
}

__attribute__ ((noipa)) static void
await_a (Stage *stage, int round, int file)
{
  await (stage, round, file);
  sink = 'a';
}

__attribute__ ((noipa)) static void
await_b (Stage *stage, int round, int file)
{
  await (stage, round, file);
  sink = 'b';
}

static void *
wait_in_turn (void *data)
{
  Stage *stage = data;
  int file = open ("lock", O_RDWR | O_CREAT, 0666);

  prctl (PR_SET_NAME, names[stage->way]);
  stage->waiter = pthread_self ();
  for (int round = 0; round < ROUNDS; round++)
    {
      stage->n_done++;
      sleep_until (&stage->n_prepared, stage->way != END ? round + 1 : 0);
      (round % 2 == 0 ? await_a : await_b) (stage, round, file);
    }
  return NULL;
}

static void
set_up (Stage *stage, Way way)
{
  pthread_mutexattr_t mutex;
  pthread_rwlockattr_t rwlock;
  pthread_condattr_t condition;
  pthread_barrierattr_t barrier;

  stage->way = way;
  pthread_mutexattr_init (&mutex);
  pthread_mutexattr_setpshared (&mutex, in_processes);
  pthread_mutex_init (&stage->mutex, &mutex);
  pthread_rwlockattr_init (&rwlock);
  pthread_rwlockattr_setpshared (&rwlock, in_processes);
  pthread_rwlock_init (&stage->rwlock, &rwlock);
  pthread_condattr_init (&condition);
  pthread_condattr_setpshared (&condition, in_processes);
  pthread_cond_init (&stage->condition, &condition);
  pthread_barrierattr_init (&barrier);
  pthread_barrierattr_setpshared (&barrier, in_processes);
  pthread_barrier_init (&stage->barrier, &barrier, 2);
  sem_init (&stage->semaphore, in_processes, 0);
  if (way == PIPE || way == POLL)
    sink = pipe (stage->ends);
  else if (way == SOCKET)
    socketpair (AF_UNIX, SOCK_STREAM, 0, stage->ends);
  else if (way == EVENTFD || way == EPOLL)
    stage->ends[0] = stage->ends[1] = eventfd (0, 0);
  if (way == EPOLL)
    epoll_ctl (stage->epoll = epoll_create1 (0), EPOLL_CTL_ADD, stage->ends[0], &(struct epoll_event){ EPOLLIN });
}

int
main (int argc, char **argv)
{
  Stage *stages =
      mmap (NULL, sizeof (Stage) * COUNT (names), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pthread_t waiters[COUNT (names)], threads[2 * END] = { 0 };
  pid_t children[2 * END];
  Waker wakers[2 * END];
  sigset_t signals;

  in_processes = argc > 1 && strcmp (argv[1], "processes") == 0;
  first_process = getpid ();
  sigemptyset (&signals);
  sigaddset (&signals, SIGUSR1);
  sigprocmask (SIG_BLOCK, &signals, NULL);
  for (Way way = 0; way <= END; way++)
    set_up (&stages[way], way);
  for (int i = 0; i < 2 * END; i++)
    {
      wakers[i] = (Waker){ &stages[i / 2], i % 2 };
      children[i] = start (wake, &wakers[i], &threads[i]);
    }
  for (Way way = 0; way <= END; way++)
    pthread_create (&waiters[way], NULL, wait_in_turn, &stages[way]);
  for (Way way = 0; way <= END; way++)
    pthread_join (waiters[way], NULL);
  for (int i = 0; i < 2 * END; i++)
    finish (children[i], threads[i]);
  return 0;
}
