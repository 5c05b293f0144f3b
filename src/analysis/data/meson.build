analysis_sources += files('address-owners.c', 'address-rows.c', 'data-map.c')
