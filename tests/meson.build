subdir('support')
subdir('core')
subdir('views')
subdir('code')
subdir('filter')
subdir('text')
subdir('chart')
subdir('hpctoolkit')
subdir('sharing')
subdir('record')
subdir('release')
if build_gui
  subdir('ui')
endif
