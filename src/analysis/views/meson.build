view_sources = files('views.c')
