chart_sources += files(
  'bin-cells.c',
  'bins.c',
  'heap-plot.c',
  'heap.c',
  'lane-events.c',
  'lane-rows.c',
  'lanes.c',
  'marked-bins.c',
  'state-plot.c',
  'states.c',
  'timeline.c',
  'track-painter.c',
)
