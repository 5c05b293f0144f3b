subdir('code')
subdir('filter')
subdir('ranks')

analysis_dep = declare_dependency(
  link_with: static_library('strata-analysis',
    code_sources,
    filter_sources,
    rank_sources,
    dependencies: symbols_dep,
  ),
  dependencies: symbols_dep,
)
