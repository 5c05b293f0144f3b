# Each file starts its own X server, and drives the real window through driver.py.
foreach name : ['charts', 'code', 'export', 'filters', 'german', 'grid', 'record', 'summary', 'tables', 'tutorials', 'window']
  test('ui-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    env: test_env,
    depends: [strata_exe, strata_gui_exe],
    protocol: 'tap',
    timeout: 600,
  )
endforeach

test('ui-model', executable('test-model', 'test-model.c', dependencies: [model_dep, support_dep]),
  env: test_env,
  protocol: 'tap',
  timeout: 300,
)
