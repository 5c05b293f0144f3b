#include "analysis/views/list.h"

/* clang-format off */
const StrataView *const strata_event_views[] = {
  &strata_summary_view,
  &strata_overview_view,
  &strata_threads_view,
  &strata_files_view,
  &strata_descriptors_view,
  &strata_io_stacks_view,
  &strata_io_sizes_view,
  &strata_io_latencies_view,
  &strata_heap_view,
  &strata_leaks_view,
  &strata_heap_peak_view,
  &strata_heap_sizes_view,
  &strata_locks_view,
  &strata_wait_stacks_view,
  &strata_processes_view,
  &strata_cpus_view,
  &strata_experiments_view,
  &strata_samples_view,
  &strata_seconds_view,
  &strata_datasize_view,
  &strata_duration_view,
  &strata_gcevents_view,
  &strata_index_view,
  &strata_events_view,
  &strata_experiment_view,
  NULL,
};
/* clang-format on */
