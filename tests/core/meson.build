foreach name : ['corpus', 'damage', 'limits', 'paths', 'reader', 'recorded', 'report']
  test('core-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    depends: strata_exe,
    env: test_env,
    protocol: 'tap',
    timeout: 600,
  )
endforeach

test('core-columns', executable('test-columns', 'test-columns.c', dependencies: profile_dep),
  env: test_env,
  protocol: 'tap',
)
