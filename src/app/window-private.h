/* What the window shares with its actions. */
#pragma once

#include "app/window.h"
#include "app/workspace.h"
#include "model/open-job.h"

struct _StrataWindow
{
  AdwApplicationWindow parent_instance;
  StrataWorkspace *workspace; /* NULL until something is open */
  StrataJob *open_job;
  StrataOpening *opening;
  char *opened_path; /* for the recent files, if the load succeeds */
  guint progress_source;
  guint fit_source;
  AdwToast *toast; /* weak */

  AdwWindowTitle *title;
  GtkWidget *view_start;
  GtkWidget *view_end;
  GtkMenuButton *export_button;
  AdwToastOverlay *toasts;
  AdwBin *welcome_slot;
  AdwBin *workspace_slot;
  AdwStatusPage *loading;
  GtkProgressBar *progress;
};

void strata_window_add_actions (StrataWindow *self);
/* Enables those that need an open recording, or disables them. */
void strata_window_update_actions (StrataWindow *self);
void strata_window_stop_opening (StrataWindow *self);
