analysis_sources += files(
  'code-rows.c',
  'code-table-builder.c',
  'code-table.c',
  'counted-threads.c',
  'listing-builder.c',
  'listing-remarks.c',
  'listing.c',
  'row-filters.c',
  'subject.c',
  'thread-spread.c',
  'tree-sums.c',
)
