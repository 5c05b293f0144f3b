/* The views of this folder. Within a section, the window and the help list them in this order. */
#pragma once

#include "analysis/table/view.h"

/* clang-format off */
#define STRATA_FOR_EACH_VIEW(VIEW) \
  VIEW (overview) \
  VIEW (threads) \
  VIEW (files) \
  VIEW (descriptors) \
  VIEW (io_stacks) \
  VIEW (io_sizes) \
  VIEW (io_latencies) \
  VIEW (heap) \
  VIEW (leaks) \
  VIEW (heap_peak) \
  VIEW (heap_sizes) \
  VIEW (waits) \
  VIEW (wakers) \
  VIEW (locks) \
  VIEW (holders) \
  VIEW (critical_path) \
  VIEW (wait_stacks) \
  VIEW (processes) \
  VIEW (cpus) \
  VIEW (experiments) \
  VIEW (samples) \
  VIEW (seconds) \
  VIEW (datasize) \
  VIEW (duration) \
  VIEW (gcevents) \
  VIEW (index) \
  VIEW (data_objects) \
  VIEW (data_layout) \
  VIEW (memory_objects) \
  VIEW (events) \
  VIEW (experiment) \
  VIEW (functions) \
  VIEW (calltree) \
  VIEW (bottom_up) \
  VIEW (callers) \
  VIEW (callees) \
  VIEW (flat) \
  VIEW (lines) \
  VIEW (source) \
  VIEW (disassembly) \
  VIEW (pcs) \
  VIEW (objects) \
  VIEW (opcodes) \
  VIEW (ranks) \
  VIEW (imbalance) \
  VIEW (statistics)
/* clang-format on */

#define STRATA_DECLARE_VIEW(name) extern const StrataView strata_##name##_view;
STRATA_FOR_EACH_VIEW (STRATA_DECLARE_VIEW)
