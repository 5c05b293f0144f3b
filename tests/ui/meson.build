# Each file starts its own X server, and drives the real window through driver.py.
foreach name : ['charts', 'code', 'export', 'filters', 'german', 'lanes', 'list_view', 'live', 'record', 'summary', 'tables', 'tutorials', 'window', 'workspace']
  test('ui-' + name.replace('_', '-'), python,
    args: [python_runner, files('test_' + name + '.py')],
    priority: name in ['charts', 'export', 'tables', 'window'] ? longest_priority : long_priority,
    kwargs: python_test + {'depends': [strata_exe, strata_gui_exe]},
  )
endforeach

test('ui-model', executable('test-model', 'test-model.c', dependencies: [model_dep, support_dep]),
  kwargs: c_test,
)
