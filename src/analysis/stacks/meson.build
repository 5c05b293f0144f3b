analysis_sources += files('paths.c', 'stack-field.c', 'wrappers.c')
