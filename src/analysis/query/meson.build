analysis_sources += files(
  'call-sites.c',
  'heap-curve.c',
  'measured.c',
  'options.c',
  'query.c',
  'record-filters.c',
  'repeats.c',
  'sample-states.c',
  'scan.c',
)
