model_dep = declare_dependency(
  link_with: static_library('strata-model',
    files(
      'arrangement.c',
      'document.c',
      'filters.c',
      'history.c',
      'job.c',
      'row-list.c',
      'selection.c',
      'table-job.c',
      'view-spec.c',
      'view-state.c',
    ),
    dependencies: [readers_dep, analysis_dep],
  ),
  dependencies: [readers_dep, analysis_dep],
)
