/* The timeline of a recording that is being made, to look at only. */
#pragma once

#include <adwaita.h>

/* It stays blank until @path can be read, and then follows it. */
GtkWidget *strata_preview_new (const char *path);
