/* Locks and memory whose names, places and shares are known. */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE 4096
#define N_THREADS 2

struct queue
{
  char state;
  long head;
  struct
  {
    int hits;
    unsigned ready : 1, closed : 1;
  } stats;
  char name[16];
  pthread_mutex_t lock;
};

struct queue queue __attribute__ ((aligned (64)));

static struct
{
  long count;
  pthread_mutex_t lock;
} slots[4];

static struct queue *spare;

volatile char large[9000 * PAGE] __attribute__ ((aligned (PAGE)));
volatile char small[1000 * PAGE] __attribute__ ((aligned (PAGE)));

static void
hold (pthread_mutex_t *lock)
{
  pthread_mutex_lock (lock);
  usleep (20000);
  pthread_mutex_unlock (lock);
}

static pthread_barrier_t barrier;

static void *
work (void *on_stack)
{
  pthread_mutex_t *locks[] = { &queue.lock, &slots[2].lock, &spare->lock, on_stack };

  for (int i = 0; i < 20; i++)
    {
      pthread_barrier_wait (&barrier);
      hold (locks[i % 4]);
    }
  return NULL;
}

static __attribute__ ((noinline)) struct queue *
new_queue (void)
{
  struct queue *made = calloc (1, sizeof *made);

  if (made == NULL)
    abort ();
  return made;
}

static void
touch (volatile char *memory, size_t size)
{
  madvise ((void *) memory, size, MADV_NOHUGEPAGE);
  for (size_t offset = 0; offset < size; offset += PAGE)
    memory[offset] = 1;
}

/* Each write to a private mapping is a fault of its own. */
static void
touch_file (size_t size)
{
  int fd = open ("mapped.bin", O_CREAT | O_RDWR, 0644);
  char *memory = ftruncate (fd, (off_t) size) == 0 ? mmap (NULL, size, PROT_WRITE, MAP_PRIVATE, fd, 0) : MAP_FAILED;

  if (memory == MAP_FAILED)
    abort ();
  touch (memory, size);
}

int
main (void)
{
  pthread_t threads[N_THREADS];
  pthread_mutex_t on_stack = PTHREAD_MUTEX_INITIALIZER;

  /* The queue gets the place of an earlier block, which must not get the blame. */
  void *volatile earlier = malloc (sizeof *spare);
  free (earlier);
  spare = new_queue ();

  touch (large, sizeof large);
  touch (small, sizeof small);
  touch_file (1300 * PAGE);
  pthread_barrier_init (&barrier, NULL, N_THREADS);
  for (int i = 0; i < N_THREADS; i++)
    pthread_create (&threads[i], NULL, work, &on_stack);
  for (int i = 0; i < N_THREADS; i++)
    pthread_join (threads[i], NULL);
  free (spare);
  return 0;
}
