datadir = get_option('datadir')

# The window finds these two beside each other, here in the build tree or under its prefix.
example = import('fs').copyfile('example.er.tar.zst', install: true, install_dir: datadir / 'strata')

subdir('shell')

if not build_gui
  subdir_done()
endif

names = {'APP_ID': app_id, 'SCHEMA_PATH': '/' + app_id.replace('.', '/') + '/'}

schema = configure_file(
  input: 'strata.gschema.xml.in',
  output: app_id + '.gschema.xml',
  configuration: names,
  install_dir: datadir / 'glib-2.0/schemas',
)
compiled_schema = custom_target(
  input: schema,
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@', '@OUTDIR@'],
  install: true,
  install_dir: datadir / 'strata',
)

desktop_file = i18n.merge_file(
  input: configure_file(input: 'strata.desktop.in', output: app_id + '.desktop.in', configuration: names),
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'applications',
)
metainfo_file = i18n.merge_file(
  input: configure_file(input: 'strata.metainfo.xml.in', output: app_id + '.metainfo.xml.in', configuration: names),
  output: app_id + '.metainfo.xml',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'metainfo',
)
# Flatpak exports only files that are named after the application.
i18n.merge_file(
  input: 'strata.mime.xml.in',
  output: app_id + '.xml',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'mime/packages',
)

# A desktop reads only the caches that these make. A package manager runs them itself.
foreach name, folder : {'update-mime-database': 'mime', 'update-desktop-database': 'applications'}
  updater = find_program(name, required: false)
  if updater.found()
    meson.add_install_script(updater, prefix / datadir / folder, skip_if_destdir: true)
  endif
endforeach

install_data('icons/app.svg', rename: app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons/app-symbolic.svg',
  rename: app_id + '-symbolic.svg',
  install_dir: datadir / 'icons/hicolor/symbolic/apps',
)
