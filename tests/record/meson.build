foreach name : has_preload ? ['alarms', 'format', 'io', 'manners', 'races', 'states'] : ['format']
  test('record-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    # The accuracy of states is measured best on a quiet machine.
    is_parallel: name != 'states',
    kwargs: python_test + {'depends': [strata_exe, preload_libraries], 'timeout': 900},
  )
endforeach

test('record-blame', executable('test-blame', 'test-blame.c', dependencies: record_dep),
  kwargs: c_test,
)
