foreach name : ['corpus', 'damage', 'readers', 'statistics', 'units']
  test('hpctoolkit-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    priority: name in ['corpus', 'damage'] ? long_priority : 0,
    kwargs: python_test,
  )
endforeach

if build_gui
  window_env = test_env
  window_env.append('PYTHONPATH', meson.current_source_dir() / '../ui')

  test('ui-hpctoolkit', python,
    args: [python_runner, files('test_window.py')],
    priority: long_priority,
    kwargs: python_test + {'depends': [strata_exe, strata_gui_exe], 'env': window_env},
  )
endif
