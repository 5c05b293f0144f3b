code_sources = files('views.c')
