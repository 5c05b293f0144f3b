analysis_sources += files(
  'event-pages.c',
  'event-table.c',
  'event-text-order.c',
  'event-text.c',
)
