foreach name : ['install', 'manual', 'settings', 'translations']
  test('release-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    depends: strata_exe,
    env: test_env,
    protocol: 'tap',
    timeout: 600,
  )
endforeach
