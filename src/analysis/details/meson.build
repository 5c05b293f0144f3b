analysis_sources += files(
  'call-statistics.c',
  'details.c',
  'programs.c',
  'run-summary.c',
  'stack-table.c',
  'users-code.c',
)
