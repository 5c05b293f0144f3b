test('code-properties',
  executable('test-code-properties', 'test-properties.c', dependencies: support_dep),
  env: test_env,
  protocol: 'tap',
  suite: 'code',
  timeout: 300,
)

foreach name : ['listings', 'stacks', 'symbols']
  test('code-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    depends: strata_exe,
    env: test_env,
    protocol: 'tap',
    suite: 'code',
    timeout: 600,
  )
endforeach
