record_arch_sources = files(
  'cfi-rule.c',
  'frame-depth.c',
  'machine-code.c',
  'return-path.c',
  'runtime-code.c',
  'stack-effect.c',
  'system-calls.c',
  'thread-registers.c',
  'unwind-table.c',
)
