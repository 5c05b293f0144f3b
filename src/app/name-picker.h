/* A list of names that narrows as the user types into an entry. The arrow keys move through it while the entry keeps
 * the focus. It lists some fixed terms, and then the costliest rows of some views.
 *
 * Signal: picked (const char *id, StrataSelection *row), of which one is NULL. */
#pragma once

#include "model/name-search.h"

#include <adwaita.h>

G_DECLARE_FINAL_TYPE (StrataNamePicker, strata_name_picker, STRATA, NAME_PICKER, AdwBin)

/* With @picks_first, Return picks the first name even if the user has not moved to it. */
StrataNamePicker *strata_name_picker_new (GtkEditable *entry, gboolean picks_first);
/* @terms are StrataTerm, with titles that are not yet translated. @kind says what they are. Each may be NULL, and so
 * may
 * @index, which it takes. */
void strata_name_picker_set_names (StrataNamePicker *self, GArray *terms, const char *kind, StrataNameIndex *index);
