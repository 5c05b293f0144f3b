scenes_dep = declare_dependency(
  link_with: static_library('test-scenes', 'scenes.c', dependencies: support_dep),
  dependencies: support_dep,
)

foreach name : ['bins', 'labels', 'lanes', 'tables', 'timeline']
  test('chart-' + name,
    executable('test-chart-' + name, 'test-' + name + '.c', dependencies: scenes_dep),
    kwargs: c_test,
  )
endforeach

test('chart-command', python,
  args: [python_runner, files('test_command.py')],
  kwargs: python_test,
)

executable('bench-scenes', 'bench-scenes.c', dependencies: scenes_dep)
