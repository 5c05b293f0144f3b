record_test = python_test + {'depends': [strata_exe, preload_libraries], 'timeout': 900}

stored_tests = ['blocks', 'derivation', 'format', 'path']
live_tests = ['alarms', 'binaries', 'bottlenecks', 'gaps', 'harmless', 'io', 'labels', 'manners', 'races', 'states', 'wakers']
# What a thread did is compared with its own clock, which needs a quiet machine.
lone_tests = ['bottlenecks', 'states', 'wakers']

foreach name : has_preload ? live_tests + stored_tests : stored_tests
  priority = name in stored_tests ? 0 : long_priority
  test('record-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    is_parallel: name not in lone_tests,
    priority: name in lone_tests ? alone_priority : priority,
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
