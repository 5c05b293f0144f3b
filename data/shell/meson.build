install_man('strata.1')
if build_gui
  install_man('strata-gui.1')
endif
install_data('completion.bash', rename: 'strata', install_dir: get_option('datadir') / 'bash-completion/completions')
