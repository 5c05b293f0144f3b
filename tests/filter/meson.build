foreach name : ['language', 'names', 'random']
  test('filter-' + name,
    executable('test-filter-' + name, 'test-' + name + '.c', 'outcome.c', dependencies: support_dep),
    env: test_env,
    protocol: 'tap',
    timeout: 300,
  )
endforeach

executable('bench-filter', 'bench-filter.c', dependencies: support_dep)
