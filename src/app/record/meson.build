app_sources += files(
  'preview.c',
  'record-dialog.c',
  'record-run.c',
)

# Only the Flatpak's manifest installs it.
host_job_exe = executable('strata-host-job', 'host-job.c')
