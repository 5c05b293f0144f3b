record_test = python_test + {'depends': [strata_exe, preload_libraries], 'timeout': 900}

stored_tests = ['blocks', 'derivation', 'format']
live_tests = ['alarms', 'binaries', 'gaps', 'harmless', 'io', 'labels', 'manners', 'races', 'states']

foreach name : has_preload ? live_tests + stored_tests : stored_tests
  test('record-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    # The states of a thread are compared with its own clock, which needs a quiet machine.
    is_parallel: name != 'states',
    priority: {'states': alone_priority}.get(name, name in stored_tests ? 0 : long_priority),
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
