analysis_sources += files(
  'blind-spots.c',
  'calls.c',
  'files.c',
  'hot-path.c',
  'imbalance.c',
  'memory.c',
  'page-faults.c',
  'rule-context.c',
  'serial-phase.c',
  'summary.c',
  'waiting.c',
)
