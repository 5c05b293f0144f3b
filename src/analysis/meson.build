subdir('code')
subdir('filter')
subdir('ranks')
subdir('views')

analysis_dep = declare_dependency(
  link_with: static_library('strata-analysis',
    files(
      'budget.c',
      'derived.c',
      'edges.c',
      'empty-tables.c',
      'formula.c',
      'measured.c',
      'options.c',
      'order.c',
      'query.c',
      'parts.c',
      'repeats.c',
      'sample-states.c',
      'scan.c',
      'settings.c',
      'table.c',
      'text-order.c',
      'totals.c',
      'view.c',
    ),
    code_sources,
    filter_sources,
    rank_sources,
    view_sources,
    dependencies: symbols_dep,
  ),
  dependencies: symbols_dep,
)
