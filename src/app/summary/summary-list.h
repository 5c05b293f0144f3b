/* The boxed lists of the summary page, and their rows. */
#pragma once

#include <gtk/gtk.h>

GtkListBox *strata_summary_list_new (void);
/* The texts are plain, not markup. @subtitle and @value may be NULL. */
GtkWidget *strata_summary_row_new (const char *title, const char *subtitle, const char *value);
