view_checks = static_library('view-checks', 'checks.c', dependencies: support_dep)

foreach name : ['compare', 'io', 'properties', 'run']
  test('views-' + name,
    executable('test-' + name, 'test-' + name + '.c', link_with: view_checks, dependencies: support_dep),
    env: test_env,
    protocol: 'tap',
    suite: 'views',
    timeout: 300,
  )
endforeach
