app_sources += files('finding-list.c', 'state-bar.c', 'summary-page.c')
