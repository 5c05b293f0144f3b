chart_sources = files('catalog.c')

subdir('scene')
subdir('layout')
subdir('timeline')
subdir('figures')

chart_dep = declare_dependency(
  link_with: static_library('strata-chart', chart_sources, dependencies: [analysis_dep, pangocairo_dep]),
  dependencies: [analysis_dep, pangocairo_dep],
)
