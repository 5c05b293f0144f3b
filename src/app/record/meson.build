app_sources += files(
  'preview.c',
  'record-dialog.c',
  'record-run.c',
)
