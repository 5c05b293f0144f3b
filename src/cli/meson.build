subdir('gprofng-text')

strata_exe = executable('strata',
  files(
    'command-chart.c',
    'command-record.c',
    'command-check.c',
    'command-export.c',
    'command-report.c',
    'command-text.c',
    'common/input.c',
    'main.c',
  ),
  text_sources,
  dependencies: [readers_dep, record_dep, output_dep, chart_dep],
  install: true,
  link_depends: preload_libraries,
)
