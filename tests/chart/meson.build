scenes_dep = declare_dependency(
  link_with: static_library('test-scenes', 'scenes.c', dependencies: support_dep),
  dependencies: support_dep,
)

foreach name : ['bins', 'tables', 'timeline']
  test('chart-' + name,
    executable('test-chart-' + name, 'test-' + name + '.c', dependencies: scenes_dep),
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

test('chart-command', python,
  args: [python_runner, files('test_command.py')],
  env: test_env,
  depends: strata_exe,
  protocol: 'tap',
  timeout: 600,
)

executable('bench-scenes', 'bench-scenes.c', dependencies: scenes_dep)
