app_sources = files(
  'dialogs.c',
  'notice.c',
  'page.c',
  'share-bar.c',
  'table-page.c',
  'table/cells.c',
  'table/columns.c',
  'table/line-selection.c',
  'table/table-actions.c',
  'table/table-view.c',
)
app_deps = [model_dep, chart_dep, output_dep, gui_deps]

subdir('charts')
subdir('code')
subdir('record')
subdir('summary')

static_library('strata-app', app_sources, dependencies: app_deps)
