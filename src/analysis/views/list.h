/* The views of this folder, for the list in views.c and for those that build on one another. */
#pragma once

#include "analysis/view.h"

extern const StrataView strata_summary_view;
extern const StrataView strata_overview_view;
extern const StrataView strata_threads_view;
extern const StrataView strata_files_view;
extern const StrataView strata_descriptors_view;
extern const StrataView strata_io_stacks_view;
extern const StrataView strata_io_sizes_view;
extern const StrataView strata_io_latencies_view;
extern const StrataView strata_heap_view;
extern const StrataView strata_leaks_view;
extern const StrataView strata_heap_peak_view;
extern const StrataView strata_heap_sizes_view;
extern const StrataView strata_locks_view;
extern const StrataView strata_wait_stacks_view;
extern const StrataView strata_processes_view;
extern const StrataView strata_cpus_view;
extern const StrataView strata_experiments_view;
extern const StrataView strata_samples_view;
extern const StrataView strata_seconds_view;
extern const StrataView strata_datasize_view;
extern const StrataView strata_duration_view;
extern const StrataView strata_gcevents_view;
extern const StrataView strata_index_view;
extern const StrataView strata_data_objects_view;
extern const StrataView strata_data_layout_view;
extern const StrataView strata_memory_objects_view;
extern const StrataView strata_events_view;
extern const StrataView strata_experiment_view;
