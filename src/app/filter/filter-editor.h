/* A popover that adds a filter, picked or typed, or edits one as text. After an error it stays open, and marks the
 * fault in the text. */
#pragma once

#include "model/view-state.h"

#include <gtk/gtk.h>

#define STRATA_TYPE_FILTER_EDITOR (strata_filter_editor_get_type ())
G_DECLARE_FINAL_TYPE (StrataFilterEditor, strata_filter_editor, STRATA, FILTER_EDITOR, GtkPopover)

#define STRATA_NEW_CHIP G_MAXUINT
#define STRATA_RANGE_CHIP (G_MAXUINT - 1)
#define STRATA_NEW_TYPED_CHIP (G_MAXUINT - 2)

/* @state must outlive it. */
StrataFilterEditor *strata_filter_editor_new (StrataViewState *state);
/* @chip is an index, or one of the three above. */
void strata_filter_editor_edit (StrataFilterEditor *self, guint chip);
