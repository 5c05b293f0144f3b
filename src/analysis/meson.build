analysis_sources = files('catalog.c')

subdir('settings')
subdir('stacks')
subdir('path')
subdir('filter')
subdir('query')
subdir('table')
subdir('grouping')
subdir('code')
subdir('data')
subdir('waits')
subdir('events')
subdir('views')
subdir('findings')
subdir('details')
subdir('compare')

analysis_dep = declare_dependency(
  link_with: static_library('strata-analysis', analysis_sources, dependencies: symbols_dep),
  dependencies: symbols_dep,
)
