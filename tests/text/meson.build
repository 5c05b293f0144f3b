foreach name : ['commands', 'conformance', 'peer']
  test('text-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    depends: strata_exe,
    env: test_env,
    protocol: 'tap',
    timeout: 1200,
  )
endforeach
