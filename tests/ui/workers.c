/* Four workers that do four fifths of their work under one mutex. */
#include <pthread.h>

enum
{
  WORKERS = 4,
  ORDERS = 10,
  STEPS = 5000000,
};

static pthread_mutex_t ledger_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned long ledger;

static inline __attribute__ ((always_inline)) unsigned long
work (unsigned long value, int parts)
{
  for (int i = 0; i < parts * STEPS; i++)
    value = value * 31 + (value >> 7);
  return value;
}

static __attribute__ ((noinline)) unsigned long
price_order (unsigned long order)
{
  return work (order, 1);
}

static __attribute__ ((noinline)) void
update_ledger (unsigned long price)
{
  pthread_mutex_lock (&ledger_lock);
  ledger = work (ledger + price, 4);
  pthread_mutex_unlock (&ledger_lock);
}

static void *
worker (void *unused)
{
  for (unsigned long order = 1; order <= ORDERS; order++)
    update_ledger (price_order (order));
  return unused;
}

int
main (void)
{
  pthread_t threads[WORKERS];

  for (int i = 0; i < WORKERS; i++)
    pthread_create (&threads[i], NULL, worker, NULL);
  for (int i = 0; i < WORKERS; i++)
    pthread_join (threads[i], NULL);
  return ledger == 0;
}
