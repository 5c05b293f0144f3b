analysis_sources += files('settings.c')
