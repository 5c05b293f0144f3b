chart_sources += files(
  'bars.c',
  'flame-tree.c',
  'flame.c',
  'sizes.c',
  'spread.c',
)
