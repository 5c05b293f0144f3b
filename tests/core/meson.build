foreach name : ['corpus', 'damage', 'paths', 'reader', 'recorded', 'report']
  test('core-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    depends: strata_exe,
    env: test_env,
    protocol: 'tap',
    timeout: 600,
  )
endforeach
