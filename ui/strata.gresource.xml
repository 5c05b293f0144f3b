<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/strata">
    <file>callers-page.ui</file>
    <file>column-chooser.ui</file>
    <file>details-pane.ui</file>
    <file>filter-bar.ui</file>
    <file>filter-editor.ui</file>
    <file>lane-toolbar.ui</file>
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
  <!-- The sidebar shows strata-ID-symbolic for the section ID. -->
  <gresource prefix="/strata/icons/scalable/actions">
    <file alias="strata-code-symbolic.svg">icons/code.svg</file>
    <file alias="strata-columns-symbolic.svg">icons/columns.svg</file>
    <file alias="strata-events-symbolic.svg">icons/events.svg</file>
    <file alias="strata-experiment-symbolic.svg">icons/experiment.svg</file>
    <file alias="strata-experiments-symbolic.svg">icons/experiments.svg</file>
    <file alias="strata-filter-symbolic.svg">icons/filter.svg</file>
    <file alias="strata-fit-lanes-symbolic.svg">icons/fit-lanes.svg</file>
    <file alias="strata-io-symbolic.svg">icons/io.svg</file>
    <file alias="strata-memory-symbolic.svg">icons/memory.svg</file>
    <file alias="strata-objects-symbolic.svg">icons/objects.svg</file>
    <file alias="strata-options-symbolic.svg">icons/options.svg</file>
    <file alias="strata-ranks-symbolic.svg">icons/ranks.svg</file>
    <file alias="strata-summary-symbolic.svg">icons/summary.svg</file>
    <file alias="strata-threads-symbolic.svg">icons/threads.svg</file>
    <file alias="strata-timeline-symbolic.svg">icons/timeline.svg</file>
    <file alias="strata-waits-symbolic.svg">icons/waits.svg</file>
  </gresource>
</gresources>
