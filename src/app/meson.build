app_sources = files(
  'application.c',
  'click-target.c',
  'comparison-bar.c',
  'data-files.c',
  'details-pane.c',
  'details-section.c',
  'dialogs.c',
  'export-menu.c',
  'export-task.c',
  'export.c',
  'go-to.c',
  'list-rows.c',
  'main.c',
  'name-picker.c',
  'page-list.c',
  'page.c',
  'preferences.c',
  'share-bar.c',
  'shortcuts.c',
  'sidebar.c',
  'switcher.c',
  'table-page.c',
  'warning-bar.c',
  'welcome.c',
  'widgets.c',
  'window.c',
  'workspace.c',
  'filter/filter-bar.c',
  'filter/filter-editor.c',
  'options/column-chooser.c',
  'options/libraries-page.c',
  'options/options-menu.c',
  'options/options-window.c',
  'options/recordings-page.c',
  'options/setting-row.c',
  'options/table-tools.c',
  'table/cell.c',
  'table/columns.c',
  'table/selection-model.c',
  'table/table-view.c',
)
app_deps = [model_dep, chart_dep, output_dep, gui_deps]

subdir('charts')
subdir('code')
subdir('record')
subdir('summary')

strata_gui_exe = executable('strata-gui', app_sources, ui_resources,
  dependencies: app_deps,
  link_depends: [compiled_schema, example],
  install: true,
)
