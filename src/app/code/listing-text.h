/* Puts a listing into a text buffer, one line for each row. */
#pragma once

#include "app/code/annotations.h"

#include <gtksourceview/gtksource.h>

/* Its colours follow the light or dark style. */
GtkSourceBuffer *strata_listing_text_new (void);
/* Returns FALSE if the text was already there, in which case only the marks of hot lines change. */
gboolean strata_listing_text_fill (GtkSourceBuffer *buffer, const StrataAnnotations *annotations);
