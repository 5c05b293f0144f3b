analysis_sources += files(
  'budget.c',
  'change-findings.c',
  'changes.c',
  'compare.c',
  'compared-table.c',
  'heading.c',
  'row-matching.c',
)
