<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/strata">
    <file>callers-page.ui</file>
    <file>column-chooser.ui</file>
    <file>details-pane.ui</file>
    <file>filter-bar.ui</file>
    <file>filter-editor.ui</file>
    <file>listing-page.ui</file>
    <file>listing-view.ui</file>
    <file>preferences.ui</file>
    <file>record-dialog.ui</file>
    <file>row-menu.ui</file>
    <file>summary-page.ui</file>
    <file>warning-bar.ui</file>
    <file>welcome.ui</file>
    <file>window.ui</file>
    <file>workspace.ui</file>
    <file>style.css</file>
  </gresource>
  <!-- The sidebar shows strata-ID-symbolic for the page ID. -->
  <gresource prefix="/strata/icons/scalable/actions">
    <file alias="strata-bottom-up-symbolic.svg">icons/bottom-up.svg</file>
    <file alias="strata-callers-symbolic.svg">icons/callers.svg</file>
    <file alias="strata-calltree-symbolic.svg">icons/calltree.svg</file>
    <file alias="strata-columns-symbolic.svg">icons/columns.svg</file>
    <file alias="strata-cpus-symbolic.svg">icons/cpus.svg</file>
    <file alias="strata-critical-path-symbolic.svg">icons/critical-path.svg</file>
    <file alias="strata-data-layout-symbolic.svg">icons/columns.svg</file>
    <file alias="strata-data-objects-symbolic.svg">icons/objects.svg</file>
    <file alias="strata-datasize-symbolic.svg">icons/sizes.svg</file>
    <file alias="strata-descriptors-symbolic.svg">icons/descriptors.svg</file>
    <file alias="strata-disassembly-symbolic.svg">icons/disassembly.svg</file>
    <file alias="strata-duration-symbolic.svg">icons/clock.svg</file>
    <file alias="strata-events-symbolic.svg">icons/events.svg</file>
    <file alias="strata-experiment-symbolic.svg">icons/experiment.svg</file>
    <file alias="strata-experiments-symbolic.svg">icons/experiments.svg</file>
    <file alias="strata-files-symbolic.svg">icons/files.svg</file>
    <file alias="strata-filter-symbolic.svg">icons/filter.svg</file>
    <file alias="strata-flame-symbolic.svg">icons/flame.svg</file>
    <file alias="strata-flat-symbolic.svg">icons/objects.svg</file>
    <file alias="strata-functions-symbolic.svg">icons/functions.svg</file>
    <file alias="strata-heap-peak-symbolic.svg">icons/heap-peak.svg</file>
    <file alias="strata-heap-sizes-symbolic.svg">icons/sizes.svg</file>
    <file alias="strata-heap-symbolic.svg">icons/heap.svg</file>
    <file alias="strata-holders-symbolic.svg">icons/holders.svg</file>
    <file alias="strata-imbalance-symbolic.svg">icons/sizes.svg</file>
    <file alias="strata-index-symbolic.svg">icons/index.svg</file>
    <file alias="strata-io-latencies-symbolic.svg">icons/clock.svg</file>
    <file alias="strata-io-sizes-symbolic.svg">icons/sizes.svg</file>
    <file alias="strata-io-stacks-symbolic.svg">icons/stacks.svg</file>
    <file alias="strata-leaks-symbolic.svg">icons/leaks.svg</file>
    <file alias="strata-lines-symbolic.svg">icons/lines.svg</file>
    <file alias="strata-locks-symbolic.svg">icons/locks.svg</file>
    <file alias="strata-logo.svg">../data/icons/app.svg</file>
    <file alias="strata-memory-objects-symbolic.svg">icons/heap.svg</file>
    <file alias="strata-objects-symbolic.svg">icons/objects.svg</file>
    <file alias="strata-opcodes-symbolic.svg">icons/pcs.svg</file>
    <file alias="strata-options-symbolic.svg">icons/options.svg</file>
    <file alias="strata-overview-symbolic.svg">icons/overview.svg</file>
    <file alias="strata-pcs-symbolic.svg">icons/pcs.svg</file>
    <file alias="strata-processes-symbolic.svg">icons/processes.svg</file>
    <file alias="strata-ranks-symbolic.svg">icons/processes.svg</file>
    <file alias="strata-samples-symbolic.svg">icons/overview.svg</file>
    <file alias="strata-seconds-symbolic.svg">icons/clock.svg</file>
    <file alias="strata-source-symbolic.svg">icons/source.svg</file>
    <file alias="strata-spread-symbolic.svg">icons/spread.svg</file>
    <file alias="strata-summary-symbolic.svg">icons/summary.svg</file>
    <file alias="strata-table-symbolic.svg">icons/table.svg</file>
    <file alias="strata-threads-symbolic.svg">icons/threads.svg</file>
    <file alias="strata-timeline-symbolic.svg">icons/timeline.svg</file>
    <file alias="strata-wait-stacks-symbolic.svg">icons/stacks.svg</file>
    <file alias="strata-waits-symbolic.svg">icons/waits.svg</file>
    <file alias="strata-wakers-symbolic.svg">icons/wakers.svg</file>
  </gresource>
</gresources>
