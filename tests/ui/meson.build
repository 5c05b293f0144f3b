# Each file starts its own X server, and drives the real window through driver.py.
foreach name : ['record', 'tables']
  test('ui-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    env: test_env,
    depends: [strata_exe, strata_gui_exe],
    protocol: 'tap',
    timeout: 600,
  )
endforeach
