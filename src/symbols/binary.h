/* One ELF file. Positions in it are file offsets, as in StrataFrame. Any thread may call these. */
#pragma once

#include "profile/profile.h"

typedef struct _StrataBinary StrataBinary;

/* Reads nothing but the headers until more is asked for. */
StrataBinary *strata_binary_open (const char *path, GError **error);
void strata_binary_free (StrataBinary *self);
/* The binary of one of the profile's objects, opened on first use and kept with the profile. NULL if the object
 * has no path or cannot be read. Readers may call it too, while they still add objects. */
StrataBinary *strata_binary_for_object (StrataProfile *profile, guint32 object);

/* Whether a mapping of @size bytes at @offset could be part of one of its executable segments. With @whole, it
 * must be the entire segment, rounded out to pages. */
gboolean strata_binary_has_segment (StrataBinary *self, guint64 offset, guint64 size, guint64 page_size,
                                    gboolean whole);
/* In hexadecimal, or NULL. */
const char *strata_binary_get_build_id (StrataBinary *self);
/* The raw name of the function symbol that covers @offset, or NULL. Needs no debug information. */
const char *strata_binary_find_symbol (StrataBinary *self, guint64 offset);
/* The imported function that the call instruction at @offset calls, or NULL. */
const char *strata_binary_find_callee (StrataBinary *self, guint64 offset);
gboolean strata_binary_imports (StrataBinary *self, const char *function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataBinary, strata_binary_free)
