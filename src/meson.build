# In dependency order: each folder may use only those above it.
subdir('base')
subdir('profile')
subdir('symbols')
subdir('format')
subdir('readers')
subdir('analysis')
subdir('chart')
subdir('output')
subdir('record')
subdir('cli')
if build_gui
  subdir('model')
  subdir('app')
endif
