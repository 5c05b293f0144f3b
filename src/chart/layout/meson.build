chart_sources += files(
  'chart.c',
  'figure-frame.c',
  'lane-choices.c',
  'series.c',
)
