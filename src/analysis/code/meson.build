analysis_sources += files(
  'code-rows.c',
  'code-table-builder.c',
  'commentary.c',
  'counted-threads.c',
  'listing-builder.c',
  'listing-subject.c',
  'listing.c',
  'row-filters.c',
  'subject.c',
  'thread-spread.c',
  'tree-sums.c',
)
