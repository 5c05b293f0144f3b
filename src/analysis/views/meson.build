view_sources = files(
  'compare.c',
  'comparison.c',
  'files.c',
  'grouping.c',
  'histograms.c',
  'matching.c',
  'overview.c',
  'processes.c',
  'threads.c',
  'views.c',
)
