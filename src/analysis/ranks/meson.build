rank_sources = files('views.c')
