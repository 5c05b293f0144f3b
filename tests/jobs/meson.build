foreach name : has_preload ? ['launchers', 'stored'] : ['stored']
  test('jobs-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    kwargs: python_test + {'depends': [strata_exe, preload_libraries]},
  )
endforeach
