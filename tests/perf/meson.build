foreach name : ['corpus', 'files', 'folded', 'recorded']
  test('perf-' + name, python, args: [python_runner, files('test_' + name + '.py')], kwargs: python_test)
endforeach

if build_gui
  window_env = test_env
  window_env.append('PYTHONPATH', meson.current_source_dir() / '../ui')

  test('ui-perf', python,
    args: [python_runner, files('test_window.py')],
    kwargs: python_test + {'depends': [strata_exe, strata_gui_exe], 'env': window_env},
  )
endif
