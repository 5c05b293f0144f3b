test('code-properties',
  executable('test-code-properties', 'test-properties.c', dependencies: support_dep),
  kwargs: c_test,
)

# The model is built only with the window, which this part of it does not need.
test('code-saved-names',
  executable('test-code-saved-names', 'test-saved-names.c', '../../src/model/saved-view-names.c',
    dependencies: support_dep,
  ),
  kwargs: c_test,
)

test('code-aarch64', executable('test-code-aarch64', 'test-aarch64.c', dependencies: support_dep), kwargs: c_test)

test('code-archive', executable('test-code-archive', 'test-archive.c', dependencies: record_dep), kwargs: c_test)

foreach name : ['debug_files', 'listings', 'names', 'stacks', 'symbols', 'wrappers']
  test('code-' + name.replace('_', '-'), python,
    args: [python_runner, files('test_' + name + '.py')],
    kwargs: python_test,
  )
endforeach
