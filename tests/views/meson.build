view_checks = static_library('view-checks', 'checks.c', dependencies: support_dep)

foreach name : ['compare', 'descriptors', 'io', 'labels', 'properties', 'run', 'uncertain']
  test('views-' + name,
    executable('test-' + name, 'test-' + name + '.c', link_with: view_checks, dependencies: support_dep),
    kwargs: c_test,
  )
endforeach

foreach name : ['corpus', 'data', 'findings']
  test('views-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    kwargs: python_test,
  )
endforeach
