analysis_sources += files(
  'grouping.c',
  'stack-rows.c',
  'start-functions.c',
  'totals.c',
  'untraced-calls.c',
)
