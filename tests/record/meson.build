record_test = python_test + {'depends': [strata_exe, preload_libraries], 'timeout': 900}

foreach name : has_preload ? ['alarms', 'format', 'io', 'manners', 'races', 'states'] : ['format']
  test('record-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    # The states of a thread are compared with its own clock, which needs a quiet machine.
    is_parallel: name != 'states',
    priority: {'alarms': 0, 'format': 0, 'states': alone_priority}.get(name, long_priority),
    kwargs: record_test,
  )
endforeach

# The accuracy of states is promised for a quiet machine.
if has_preload
  test('record-accuracy', python,
    args: [python_runner, files('test_accuracy.py')],
    is_parallel: false,
    priority: alone_priority,
    kwargs: record_test,
  )
endif

test('record-blame', executable('test-blame', 'test-blame.c', dependencies: record_dep),
  kwargs: c_test,
)
