analysis_sources += files(
  'call-sites.c',
  'heap-blocks.c',
  'heap-curve.c',
  'measured-processes.c',
  'measured.c',
  'options.c',
  'query.c',
  'record-filters.c',
  'repeats.c',
  'sample-states.c',
  'scan.c',
)
