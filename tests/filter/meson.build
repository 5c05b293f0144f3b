foreach name : ['language', 'names', 'random']
  test('filter-' + name,
    executable('test-filter-' + name, 'test-' + name + '.c', 'outcome.c', dependencies: support_dep),
    kwargs: c_test,
  )
endforeach

executable('bench-filter', 'bench-filter.c', dependencies: support_dep)
