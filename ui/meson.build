if build_gui
  ui_resources = import('gnome').compile_resources('strata-resources', 'strata.gresource.xml', c_name: 'strata')
endif
