analysis_sources += files('critical-path.c')
