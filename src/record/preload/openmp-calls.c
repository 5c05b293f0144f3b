/* The parallel regions and barriers of OpenMP, as GCC compiles them. Its runtime spins, and makes its own system calls,
 * so the threads of a team tell each other here who came last. */
#include "record/preload/life.h"
#include "record/preload/openmp-runtime.h"
#include "record/preload/send.h"

/* Briefer waits are too many to report. */
#define SHORTEST_WAIT_NS 20000
/* An arrival is the time since the region began, in coarser units, and below that a tid. */
#define TID_BITS 22
#define TIME_SHIFT 4

#define DEFINE(name, parameters)                                                                                       \
  EXPORT PASSING NOINLINE void name parameters;                                                                        \
  void name parameters
/* The arguments are those after the function and its data. */
#define PARALLEL(name, parameters, ...)                                                                                \
  DEFINE (name, parameters)                                                                                            \
  {                                                                                                                    \
    void (*next) parameters = find_openmp_call (ID_##name, (void *) function);                                         \
    Region region;                                                                                                     \
                                                                                                                       \
    if (!is_recording ())                                                                                              \
      {                                                                                                                \
        next (function, data, __VA_ARGS__);                                                                            \
        return;                                                                                                        \
      }                                                                                                                \
    region = (Region){ function, data, self.tid, get_time () };                                                        \
    next (run_region, &region, __VA_ARGS__);                                                                           \
    leave (&region, region.master_arrived, region.last_at_end);                                                        \
  }
#define CHUNKED_LOOP(name)                                                                                             \
  PARALLEL (name,                                                                                                      \
            (Outlined function, void *data, unsigned n, long start, long end, long step, long chunk, unsigned flags),  \
            n, start, end, step, chunk, flags)
#define RUNTIME_LOOP(name)                                                                                             \
  PARALLEL (name, (Outlined function, void *data, unsigned n, long start, long end, long step, unsigned flags), n,     \
            start, end, step, flags)
#define BARRIER(name)                                                                                                  \
  DEFINE (name, (void) ) { pass_barrier (ID_##name, __builtin_return_address (0)); }

typedef void (*Outlined) (void *data);

/* It lies on the stack of the thread that began it. */
typedef struct
{
  Outlined function;
  void *data;
  int32_t master;
  int64_t start;
  int64_t master_arrived;
  uint64_t last_at_end;
  uint64_t last_at_barrier[2]; /* one thread can be at the next barrier before another has left this one */
} Region;

typedef struct
{
  Region *region; /* or NULL */
  unsigned n_barriers;
} Membership;

static __thread Membership membership __attribute__ ((tls_model ("initial-exec")));
static __thread int64_t idle_since __attribute__ ((tls_model ("initial-exec")));

extern const char __start_strata_passing[] __attribute__ ((visibility ("hidden")));
extern const char __stop_strata_passing[] __attribute__ ((visibility ("hidden")));

static void
report_wait (int64_t start, int32_t waker, int64_t woken)
{
  StrataMessage *message;

  if (waker == self.tid || woken - start < SHORTEST_WAIT_NS || !is_recording ())
    return;
  message = begin_message (STRATA_MESSAGE_OPENMP_WAIT, get_time (), sizeof (StrataOpenMPMessage), 0, NULL);
  if (message == NULL)
    return;
  *(StrataOpenMPMessage *) get_body (message) = (StrataOpenMPMessage){ start, woken, waker };
  send_message (message);
}

/* Returns the time. */
static int64_t
arrive (const Region *region, uint64_t *last)
{
  int64_t now = is_recording () ? get_time () : region->start;
  uint64_t arrival = (uint64_t) (now - region->start) >> TIME_SHIFT << TID_BITS | self.tid, seen = 0;

  while (seen < arrival
         && !__atomic_compare_exchange_n (last, &seen, arrival, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
  return now;
}

static void
leave (const Region *region, int64_t arrived, uint64_t last)
{
  report_wait (arrived, (int32_t) (last % (1 << TID_BITS)), region->start + (int64_t) (last >> TID_BITS << TIME_SHIFT));
}

/* Each thread of the team runs this in place of the region's own function. */
static PASSING void
run_region (void *data)
{
  Region *region = data;
  Membership outer = membership;
  bool is_master = self.tid == region->master;

  if (!is_master && idle_since != 0)
    report_wait (idle_since, region->master, region->start);
  membership = (Membership){ region };
  region->function (region->data);
  membership = outer;
  *(is_master ? &region->master_arrived : &idle_since) = arrive (region, &region->last_at_end);
}

static PASSING void
pass_barrier (OpenMPCall call, const char *caller)
{
  Region *region = membership.region;
  bool is_tail_call = region != NULL && caller >= __start_strata_passing && caller < __stop_strata_passing;
  void (*next) (void) = find_openmp_call (call, is_tail_call ? (void *) region->function : caller);
  uint64_t *last = region != NULL ? &region->last_at_barrier[membership.n_barriers++ % 2] : NULL;
  int64_t arrived = region != NULL ? arrive (region, last) : 0;

  next ();
  if (region != NULL)
    leave (region, arrived, __atomic_load_n (last, __ATOMIC_RELAXED));
}

/* clang-format off */
PARALLEL (GOMP_parallel, (Outlined function, void *data, unsigned n, unsigned flags), n, flags)
PARALLEL (GOMP_parallel_sections, (Outlined function, void *data, unsigned n, unsigned count, unsigned flags),
          n, count, flags)
CHUNKED_LOOP (GOMP_parallel_loop_static)
CHUNKED_LOOP (GOMP_parallel_loop_dynamic)
CHUNKED_LOOP (GOMP_parallel_loop_guided)
CHUNKED_LOOP (GOMP_parallel_loop_nonmonotonic_dynamic)
CHUNKED_LOOP (GOMP_parallel_loop_nonmonotonic_guided)
RUNTIME_LOOP (GOMP_parallel_loop_runtime)
RUNTIME_LOOP (GOMP_parallel_loop_nonmonotonic_runtime)
RUNTIME_LOOP (GOMP_parallel_loop_maybe_nonmonotonic_runtime)
BARRIER (GOMP_barrier)
BARRIER (GOMP_loop_end)
BARRIER (GOMP_sections_end)
/* clang-format on */
