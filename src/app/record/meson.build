app_sources += files('record-dialog.c', 'record-run.c')
