/* The columns to the left of a listing: values, line numbers, addresses and bytes, with a title above each. */
#pragma once

#include "app/code/annotations.h"

#include <gtksourceview/gtksource.h>

/* Replaces the columns of @view and the labels in @titles. @annotations must last until the next call; NULL leaves
 * no columns. */
void strata_gutter_fill (GtkSourceView *view, GtkBox *titles, const StrataAnnotations *annotations);
