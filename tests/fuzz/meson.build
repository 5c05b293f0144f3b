# ./run builds these with libFuzzer. In any other build they replay their seeds and past findings.
is_fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')

fuzz_targets = {'filter': support_dep, 'formula': support_dep, 'recording': support_dep}
fuzz_targets += {'code-map': symbols_dep}
if build_gui
  fuzz_targets += {'saved-view': model_dep}
endif

fuzz_programs = []
foreach name, dependency : fuzz_targets
  fuzz_programs += executable('fuzz-' + name, 'fuzz-' + name + '.c', is_fuzzing ? [] : 'replay.c',
    dependencies: dependency,
    link_args: is_fuzzing ? '-fsanitize=fuzzer' : [],
  )
endforeach

test('fuzz-replay', python,
  args: [python_runner, files('test_replay.py')],
  kwargs: python_test + {'depends': fuzz_programs},
)
