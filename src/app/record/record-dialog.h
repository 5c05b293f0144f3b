/* The dialog that records a program. */
#pragma once

#include <gtk/gtk.h>

/* Asks for a command, records it, and opens the result through @parent's "win.open-path". */
void strata_record_dialog_present (GtkWindow *parent);
