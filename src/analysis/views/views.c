#include "analysis/views/list.h"

const StrataView *const strata_event_views[] = {
  &strata_overview_view,
  &strata_threads_view,
  &strata_files_view,
  &strata_descriptors_view,
  &strata_io_sizes_view,
  &strata_io_latencies_view,
  &strata_heap_sizes_view,
  &strata_cpus_view,
  &strata_processes_view,
  &strata_experiments_view,
  &strata_datasize_view,
  &strata_duration_view,
  NULL,
};
