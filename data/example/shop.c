/* The program in the bundled example: a day in a small shop, in four phases.
 *   1. The main thread writes a catalogue and loads it.
 *   2. Four clerks take orders from a pipe and contend for the stock lock; the journal syncs after every entry.
 *   3. Four indexers share two CPUs.
 *   4. The main thread prints invoices while a child process copies the journal. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define FRAME static __attribute__ ((noinline))

enum
{
  N_PRODUCTS = 4000,
  N_ORDERS = 480,
  N_WORKERS = 4,
  RECORD_SIZE = 2048,
};

typedef struct
{
  unsigned stock;
  char *description;
} Product;

static struct
{
  pthread_mutex_t lock;
  Product products[N_PRODUCTS];
} store = { PTHREAD_MUTEX_INITIALIZER };

static struct
{
  pthread_mutex_t lock;
  pthread_cond_t has_entries;
  int n_pending;
} journal = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER };

static int order_pipe[2];
static int catalogue;
static volatile unsigned sink;

static void
check (bool succeeded)
{
  if (!succeeded)
    {
      perror ("shop");
      exit (1);
    }
}

static inline unsigned
mix (unsigned value)
{
  value ^= value >> 15;
  return value * 2654435761u + 1;
}

FRAME unsigned
checksum (const char *bytes, size_t size, int rounds)
{
  unsigned sum = 0;

  for (int round = 0; round < rounds; round++)
    for (size_t i = 0; i < size; i++)
      sum = mix (sum + bytes[i]);
  return sum;
}

FRAME void
write_catalogue (void)
{
  static char records[100 * RECORD_SIZE];

  catalogue = open ("catalogue.db", O_RDWR | O_CREAT | O_TRUNC, 0644);
  for (int first = 0; first < N_PRODUCTS; first += 100)
    {
      memset (records, 'a' + first % 26, sizeof records);
      sink = checksum (records, sizeof records, 8);
      check (write (catalogue, records, sizeof records) == sizeof records);
    }
  check (fsync (catalogue) == 0);
  posix_fadvise (catalogue, 0, 0, POSIX_FADV_DONTNEED);
}

FRAME void
load_catalogue (void)
{
  static char records[10 * RECORD_SIZE];

  check (open ("shop.conf", O_RDONLY) < 0);
  for (int first = 0; first < N_PRODUCTS; first += 10)
    {
      check (pread (catalogue, records, sizeof records, (off_t) first * RECORD_SIZE) == sizeof records);
      for (int i = first; i < first + 10; i++)
        store.products[i].stock = checksum (records, RECORD_SIZE, 15);
      store.products[first].description = strndup (records, 2000 + mix (first) % 16000);
    }
}

FRAME void
price_order (int product)
{
  char *record = malloc (RECORD_SIZE);

  check (record != NULL && pread (catalogue, record, RECORD_SIZE, (off_t) product * RECORD_SIZE) == RECORD_SIZE);
  sink = checksum (record, RECORD_SIZE, 300);
  /* A leak, for the Leaks view to find. */
  if (product % 8 != 0)
    free (record);
}

/* The bottleneck: it counts the whole stock while it holds the lock. */
FRAME void
reserve_stock (int product)
{
  pthread_mutex_lock (&store.lock);
  store.products[product].stock--;
  sink = checksum ((const char *) store.products, sizeof store.products, 20);
  pthread_mutex_unlock (&store.lock);
}

FRAME void
submit_entry (void)
{
  pthread_mutex_lock (&journal.lock);
  journal.n_pending++;
  pthread_cond_signal (&journal.has_entries);
  pthread_mutex_unlock (&journal.lock);
}

static void *
serve_orders (void *name)
{
  int product;

  pthread_setname_np (pthread_self (), name);
  while (read (order_pipe[0], &product, sizeof product) == sizeof product)
    {
      price_order (product);
      reserve_stock (product);
      submit_entry ();
    }
  return NULL;
}

FRAME void
commit_entry (int fd)
{
  static const char entry[32768];

  check (write (fd, entry, 512) == 512 && fsync (fd) == 0);
  check (write (fd, entry, sizeof entry) == sizeof entry && fsync (fd) == 0);
}

static void *
keep_journal (void *name)
{
  int fd = open ("orders.journal", O_WRONLY | O_CREAT | O_TRUNC, 0644);

  pthread_setname_np (pthread_self (), name);
  for (int i = 0; i < N_ORDERS; i++)
    {
      pthread_mutex_lock (&journal.lock);
      while (journal.n_pending == 0)
        pthread_cond_wait (&journal.has_entries, &journal.lock);
      journal.n_pending--;
      pthread_mutex_unlock (&journal.lock);
      commit_entry (fd);
    }
  close (fd);
  return NULL;
}

/* Customers come in three rushes. */
FRAME void
send_orders (void)
{
  for (int i = 0; i < N_ORDERS; i++)
    {
      int product = (int) (mix (i) / 16 % N_PRODUCTS);

      check (write (order_pipe[1], &product, sizeof product) == sizeof product);
      if (i % (N_ORDERS / 3) == N_ORDERS / 3 - 1)
        usleep (750000);
    }
  close (order_pipe[1]);
}

FRAME void
take_orders (void)
{
  static char names[][16] = { "clerk-1", "clerk-2", "clerk-3", "clerk-4", "journal" };
  pthread_t threads[N_WORKERS + 1];

  check (pipe (order_pipe) == 0);
  for (int i = 0; i <= N_WORKERS; i++)
    pthread_create (&threads[i], NULL, i < N_WORKERS ? serve_orders : keep_journal, names[i]);
  send_orders ();
  for (int i = 0; i <= N_WORKERS; i++)
    pthread_join (threads[i], NULL);
}

FRAME void
sort_keys (unsigned *keys, long n_keys)
{
  unsigned pivot = keys[n_keys / 2];
  long low = 0, high = n_keys - 1;

  while (low <= high)
    if (keys[low] < pivot)
      low++;
    else if (keys[high] > pivot)
      high--;
    else
      {
        unsigned key = keys[low];

        keys[low++] = keys[high];
        keys[high--] = key;
      }
  if (high > 0)
    sort_keys (keys, high + 1);
  if (low < n_keys - 1)
    sort_keys (keys + low, n_keys - low);
  sink = pivot;
}

FRAME void
hash_keys (unsigned *keys, long n_keys)
{
  for (long i = 0; i < n_keys; i++)
    keys[i] = checksum ((const char *) &i, sizeof i, 4);
}

static void *
build_index (void *name)
{
  unsigned *keys = NULL;
  char path[32];
  int fd;

  pthread_setname_np (pthread_self (), name);
  snprintf (path, sizeof path, "%s.idx", (char *) name);
  fd = creat (path, 0644);
  for (long n_keys = 150000; n_keys <= 1050000; n_keys += 150000)
    {
      ssize_t size = n_keys * (ssize_t) sizeof *keys;

      keys = realloc (keys, size);
      check (keys != NULL);
      hash_keys (keys, n_keys);
      sort_keys (keys, n_keys);
      check (pwrite (fd, keys, size, 0) == size);
    }
  close (fd);
  free (keys);
  return NULL;
}

FRAME void
build_indexes (void)
{
  static char names[][16] = { "indexer-1", "indexer-2", "indexer-3", "indexer-4" };
  pthread_t threads[N_WORKERS];

  for (int i = 0; i < N_WORKERS; i++)
    pthread_create (&threads[i], NULL, build_index, names[i]);
  for (int i = 0; i < N_WORKERS; i++)
    pthread_join (threads[i], NULL);
}

FRAME void
back_up_journal (void)
{
  static char block[128 * 1024];
  int from = open ("orders.journal", O_RDONLY), to = creat ("orders.backup", 0644);
  ssize_t size;

  pthread_setname_np (pthread_self (), "backup");
  posix_fadvise (from, 0, 0, POSIX_FADV_DONTNEED);
  while ((size = read (from, block, sizeof block)) > 0)
    {
      sink = checksum (block, size, 8);
      check (write (to, block, size) == size && fdatasync (to) == 0);
    }
}

FRAME void
print_invoices (void)
{
  FILE *invoices = fopen ("invoices.txt", "w");

  check (invoices != NULL);
  for (int i = 0; i < N_PRODUCTS; i += 10)
    {
      const char *description = store.products[i].description;

      fprintf (invoices, "%08x %.900s\n", checksum (description, strlen (description), 25), description);
      free (store.products[i].description);
    }
  fclose (invoices);
}

int
main (void)
{
  cpu_set_t two_cpus = { { 3 } };
  pid_t child;

  sched_setaffinity (0, sizeof two_cpus, &two_cpus);
  write_catalogue ();
  load_catalogue ();
  take_orders ();
  build_indexes ();
  child = fork ();
  if (child == 0)
    {
      back_up_journal ();
      return 0;
    }
  print_invoices ();
  waitpid (child, NULL, 0);
  return 0;
}
