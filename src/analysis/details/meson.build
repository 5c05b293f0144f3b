analysis_sources += files(
  'call-statistics.c',
  'details.c',
  'run-summary.c',
  'stack-table.c',
)
