analysis_sources += files('address-rows.c', 'data-map.c')
