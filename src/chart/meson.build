chart_dep = declare_dependency(
  link_with: static_library('strata-chart',
    files(
      'font.c',
      'image.c',
      'paint.c',
      'palette.c',
      'scene.c',
      'svg.c',
    ),
    dependencies: [analysis_dep, pangocairo_dep],
  ),
  dependencies: [analysis_dep, pangocairo_dep],
)
