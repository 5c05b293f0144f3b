common_reader_sources = files(
  'address-space.c',
  'heap-blocks.c',
  'heap-order.c',
  'objects.c',
  'own-collectors.c',
  'rank-set.c',
  'reader.c',
  'span-amounts.c',
  'span-builder.c',
  'span-pieces.c',
  'span-ticks.c',
)
