analysis_sources += files(
  'column-key.c',
  'derived-metrics.c',
  'empty-tables.c',
  'formula.c',
  'order.c',
  'parts.c',
  'property-table.c',
  'table.c',
  'view.c',
)
