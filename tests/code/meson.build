test('code-properties',
  executable('test-code-properties', 'test-properties.c', dependencies: support_dep),
  kwargs: c_test,
)

foreach name : ['listings', 'stacks', 'symbols']
  test('code-' + name, python,
    args: [python_runner, files('test_' + name + '.py')],
    kwargs: python_test,
  )
endforeach
