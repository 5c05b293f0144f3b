test('consistency-properties',
  executable('test-consistency', 'test-properties.c', 'mixed.c', dependencies: scenes_dep),
  priority: long_priority,
  kwargs: c_test,
)

foreach name : ['measured', 'repeats', 'states']
  test('consistency-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    kwargs: python_test + {'env': sharing_env},
  )
endforeach
