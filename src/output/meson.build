output_dep = declare_dependency(
  link_with: static_library('strata-output',
    files(
      'cells.c',
      'csv.c',
      'json.c',
      'metric-spec.c',
      'plain-text.c',
      'save.c',
      'scene-file.c',
      'table-writer.c',
    ),
    dependencies: chart_dep,
  ),
  dependencies: chart_dep,
)
