#include "profile/metric.h"

#include <glib/gi18n-lib.h>

#define CLOCK(first, last)                                                                                             \
  STRATA_UNIT_NS, STRATA_KIND_CLOCK, STRATA_MEASURE_WEIGHT, STRATA_ACTIVITY_##first, STRATA_ACTIVITY_##last
#define IO(unit, measure, first, last)                                                                                 \
  STRATA_UNIT_##unit, STRATA_KIND_IO, STRATA_MEASURE_##measure, STRATA_OPERATION_##first, STRATA_OPERATION_##last
#define HEAP(unit, measure, first)                                                                                     \
  STRATA_UNIT_##unit, STRATA_KIND_HEAP, STRATA_MEASURE_##measure, STRATA_HEAP_##first, STRATA_HEAP_LEAKED_BLOCK

static const StrataMetric builtin_metrics[] = {
  { "total", N_ ("Thread Time"), CLOCK (CPU, STOPPED) },
  { "totalcpu", N_ ("CPU Time"), CLOCK (CPU, TRAP), .whole = "total" },
  { "user", N_ ("User CPU"), CLOCK (USER, USER), .secondary = TRUE, .whole = "totalcpu" },
  { "system", N_ ("System CPU"), CLOCK (SYSTEM, SYSTEM), .secondary = TRUE, .whole = "totalcpu" },
  { "trap", N_ ("Trap CPU"), CLOCK (TRAP, TRAP), .secondary = TRUE, .whole = "totalcpu" },
  { "textpfault", N_ ("Text Page Fault"), CLOCK (TEXT_FAULT, TEXT_FAULT), .secondary = TRUE, .whole = "total" },
  { "datapfault", N_ ("Data Page Fault"), CLOCK (DATA_FAULT, DATA_FAULT), .secondary = TRUE, .whole = "total" },
  { "kernelpfault", N_ ("Kernel Page Fault"), CLOCK (KERNEL_FAULT, KERNEL_FAULT), .secondary = TRUE, .whole = "total" },
  { "lock", N_ ("User Lock"), CLOCK (LOCK, LOCK_JOIN), .whole = "total" },
  { "sleep", N_ ("Sleep"), CLOCK (SLEEP, SLEEP_CHILD), .whole = "total" },
  { "wait", N_ ("Wait CPU"), CLOCK (WAIT_CPU, WAIT_CPU), .whole = "total" },
  { "stop", N_ ("Stopped"), CLOCK (STOPPED, STOPPED), .secondary = TRUE, .whole = "total" },
  { "lockmutex", N_ ("Lock: Mutex"), CLOCK (LOCK_MUTEX, LOCK_MUTEX), .secondary = TRUE, .whole = "lock" },
  { "lockcond", N_ ("Lock: Condition"), CLOCK (LOCK_CONDITION, LOCK_CONDITION), .secondary = TRUE, .whole = "lock" },
  { "lockjoin", N_ ("Lock: Join"), CLOCK (LOCK_JOIN, LOCK_JOIN), .secondary = TRUE, .whole = "lock" },
  { "sleepdisk", N_ ("Sleep: Disk"), CLOCK (SLEEP_DISK, SLEEP_DISK), .secondary = TRUE, .whole = "sleep" },
  { "sleeppipe", N_ ("Sleep: Pipe or Socket"), CLOCK (SLEEP_PIPE, SLEEP_PIPE), .secondary = TRUE, .whole = "sleep" },
  { "sleeptimer", N_ ("Sleep: Timer"), CLOCK (SLEEP_TIMER, SLEEP_TIMER), .secondary = TRUE, .whole = "sleep" },
  { "sleepchild", N_ ("Sleep: Child"), CLOCK (SLEEP_CHILD, SLEEP_CHILD), .secondary = TRUE, .whole = "sleep" },

  { "iotime", N_ ("I/O Time"), IO (NS, DURATION, READ, ERROR), .is_headline = TRUE },
  { "ioreadtime", N_ ("Read Time"), IO (NS, DURATION, READ, READ), .secondary = TRUE, .whole = "iotime" },
  { "ioreadbytes", N_ ("Read Bytes"), IO (BYTES, AMOUNT, READ, READ), .secondary = TRUE, .is_headline = TRUE },
  { "ioreadcnt", N_ ("Reads"), IO (COUNT, COUNT, READ, READ), .secondary = TRUE },
  { "iowritetime", N_ ("Write Time"), IO (NS, DURATION, WRITE, WRITE), .secondary = TRUE, .whole = "iotime" },
  { "iowritebytes", N_ ("Write Bytes"), IO (BYTES, AMOUNT, WRITE, WRITE), .secondary = TRUE, .is_headline = TRUE },
  { "iowritecnt", N_ ("Writes"), IO (COUNT, COUNT, WRITE, WRITE), .secondary = TRUE },
  { "iosynctime", N_ ("Fsync Time"), IO (NS, DURATION, SYNC, SYNC), .secondary = TRUE, .whole = "ioothertime" },
  { "iosynccnt", N_ ("Fsyncs"), IO (COUNT, COUNT, SYNC, SYNC), .secondary = TRUE, .whole = "ioothercnt" },
  { "ioothertime", N_ ("Other I/O Time"), IO (NS, DURATION, OPEN, SYNC), .secondary = TRUE, .whole = "iotime" },
  { "ioothercnt", N_ ("Other Calls"), IO (COUNT, COUNT, OPEN, SYNC), .secondary = TRUE },
  { "ioerrortime", N_ ("Error Time"), IO (NS, DURATION, ERROR, ERROR), .secondary = TRUE, .whole = "iotime" },
  { "ioerrorcnt", N_ ("Errors"), IO (COUNT, COUNT, ERROR, ERROR), .secondary = TRUE },

  { "sync", N_ ("Lock Wait Time"), STRATA_UNIT_NS, STRATA_KIND_WAIT, STRATA_MEASURE_DURATION, 0, 0,
    .is_headline = TRUE },
  { "syncn", N_ ("Lock Waits"), STRATA_UNIT_COUNT, STRATA_KIND_WAIT, STRATA_MEASURE_COUNT, 0, 0, .secondary = TRUE },

  { "heapallocbytes", N_ ("Bytes Allocated"), HEAP (BYTES, AMOUNT, FREED_BLOCK), .is_headline = TRUE },
  { "heapalloccnt", N_ ("Allocations"), HEAP (COUNT, COUNT, FREED_BLOCK), .secondary = TRUE },
  { "heapleakbytes", N_ ("Bytes Leaked"), HEAP (BYTES, LEAKED, LEAKED_BLOCK), .secondary = TRUE,
    .whole = "heapallocbytes" },
  { "heapleakcnt", N_ ("Leaks"), HEAP (COUNT, COUNT, LEAKED_BLOCK), .secondary = TRUE, .whole = "heapalloccnt" },
};

gboolean
strata_metric_is_on_cpu (const StrataMetric *self)
{
  return self->kind == STRATA_KIND_COUNTER
         || (self->kind == STRATA_KIND_CLOCK && strata_activity_is_on_cpu (self->last_category));
}

gboolean
strata_metric_spans_categories (const StrataMetric *self)
{
  guint n_categories = strata_kinds[self->kind].n_categories;

  return n_categories > 1 && self->first_category == 0 && self->last_category == n_categories - 1;
}

GArray *
strata_metrics_new_builtin (void)
{
  GArray *metrics = g_array_new (FALSE, FALSE, sizeof (StrataMetric));

  for (guint i = 0; i < G_N_ELEMENTS (builtin_metrics); i++)
    {
      StrataMetric metric = builtin_metrics[i];

      g_assert (metric.first_category <= metric.last_category);
      g_assert (metric.last_category < MAX (strata_kinds[metric.kind].n_categories, 1));
      metric.title = _ (metric.title);
      g_array_append_val (metrics, metric);
    }
  return metrics;
}
