analysis_sources += files(
  'blocked-rows.c',
  'blocked-time.c',
  'holders.c',
  'job-names.c',
  'main-doings.c',
  'path-sums.c',
  'thread-spans.c',
  'wait-names.c',
)
