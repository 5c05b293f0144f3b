/* One ELF file, with its functions, imports and instructions. Positions in it are file offsets, as in StrataFrame.
 * Strings last as long as the binary. Any thread may call these. */
#pragma once

#include "profile/profile.h"
#include "symbols/records.h"

typedef struct _StrataBinary StrataBinary;

/* Reads nothing but the headers until more is asked for. */
StrataBinary *strata_binary_open (const char *path, GError **error);
void strata_binary_free (StrataBinary *self);
/* The binary of one of the profile's objects, opened on first use and kept with the profile. NULL if the object
 * has no path or cannot be read. Readers may call it too, while they still add objects. */
StrataBinary *strata_binary_for_object (StrataProfile *profile, guint32 object);
/* The same, but debug information that is not on this machine is first asked of the servers in DEBUGINFOD_URLS.
 * It is also NULL if cancelled. */
StrataBinary *strata_binary_for_object_with_downloads (StrataProfile *profile, guint32 object,
                                                       GCancellable *cancellable);

/* Whether a mapping of @size bytes at @offset could be part of one of its executable segments. With @whole, it
 * must be the entire segment, rounded out to pages. */
gboolean strata_binary_has_segment (StrataBinary *self, guint64 offset, guint64 size, guint64 page_size,
                                    gboolean whole);
/* FALSE if its headers name parts that the file lacks. */
gboolean strata_binary_is_whole (StrataBinary *self);
/* In hexadecimal, or NULL. */
const char *strata_binary_get_build_id (StrataBinary *self);

/* The function that @offset is in, as the linker sees it. To get to the function in the source, see cold-parts.h,
 * merged-functions.h, stubs.h and source-names.h. */
StrataSymbol strata_binary_find_function (StrataBinary *self, guint64 offset);
/* The raw names of all the symbols that start at @offset, perhaps repeated. */
GPtrArray *strata_binary_list_symbols_at (StrataBinary *self, guint64 offset);
/* The raw name of the function symbol that covers @offset, or NULL. Needs no debug information. */
const char *strata_binary_find_symbol (StrataBinary *self, guint64 offset);
/* Appends the StrataInstruction that start from @start up to @end, as far as the file reaches. Only x86 and AArch64 are
 * decoded. */
void strata_binary_disassemble (StrataBinary *self, guint64 start, guint64 end, GArray *instructions);
/* The imported function that the call instruction at @offset calls, or NULL. */
const char *strata_binary_find_callee (StrataBinary *self, guint64 offset);
gboolean strata_binary_imports (StrataBinary *self, const char *function);
/* Finds the start of the function that the binary exports under this name. */
gboolean strata_binary_find_export (StrataBinary *self, const char *function, guint64 *offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataBinary, strata_binary_free)
