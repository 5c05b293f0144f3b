/* The first page of an empty window: ways to open or make a recording, and the recent ones. */
#pragma once

#include <gtk/gtk.h>

GtkWidget *strata_welcome_new (void);
