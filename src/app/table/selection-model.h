/* A row list and its selection, as the GtkSelectionModel that a list view takes. It is here because the model folder
 * does not use GTK. */
#pragma once

#include "model/row-list.h"
#include "model/row-selection.h"

#include <adwaita.h>

GtkSelectionModel *strata_selection_model_new (StrataRowList *rows, StrataRowSelection *selection);
