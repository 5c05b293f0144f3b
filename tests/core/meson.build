foreach name : ['corpus', 'damage', 'limits', 'paths', 'reader', 'recorded', 'report']
  test('core-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    priority: name in ['corpus', 'damage'] ? long_priority : 0,
    kwargs: python_test,
  )
endforeach

test('core-columns', executable('test-columns', 'test-columns.c', dependencies: profile_dep),
  kwargs: c_test,
)
