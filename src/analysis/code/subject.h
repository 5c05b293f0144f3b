/* Resolves a view's selection to its subject: the functions that the view is about. */
#pragma once

#include "analysis/code/code-table-builder.h"

/* The functions, as guint32, that @selection means. Of several with one name it takes the costliest, and warns. With no
 * selection it takes the costliest function of all, or with @prefer_lines the costliest that has line numbers; the
 * result can then be empty. *@line gets the line of the last name, or 0. */
GArray *strata_subject_resolve (StrataCodeTableBuilder *builder, const char *const *selection, gboolean prefer_lines,
                                guint *line, GError **error);
