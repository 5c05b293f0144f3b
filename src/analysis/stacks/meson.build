analysis_sources += files(
  'names.c',
  'paths.c',
  'positions.c',
  'sites.c',
  'wrappers.c',
)
