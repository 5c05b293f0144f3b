install_data('example.er.tar.zst', install_dir: get_option('datadir') / 'strata')
subdir('shell')
