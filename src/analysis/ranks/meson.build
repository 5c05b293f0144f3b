rank_sources = files('population.c', 'ranks.c', 'spread.c', 'statistics.c', 'views.c')
