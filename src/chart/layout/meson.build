chart_sources += files('chart.c', 'figure-frame.c', 'series.c')
