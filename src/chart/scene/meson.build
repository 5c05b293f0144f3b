chart_sources += files(
  'axis.c',
  'box.c',
  'font.c',
  'image.c',
  'labels.c',
  'legend.c',
  'paint.c',
  'palette.c',
  'scene.c',
  'stacked-columns.c',
  'svg.c',
)
