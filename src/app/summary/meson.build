app_sources += files('finding-list.c', 'state-bar.c', 'summary-list.c', 'summary-page.c')
