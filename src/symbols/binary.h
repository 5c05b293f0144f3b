/* One ELF file. Positions in it are file offsets, as in StrataFrame. Any thread may call these. */
#pragma once

#include "profile/profile.h"

/* Starts the code of every warning that a binary is missing, changed or unreadable. */
#define STRATA_BINARY_WARNING "binary-"

typedef struct _StrataBinary StrataBinary;

/* Reads nothing but the headers until more is asked for. */
StrataBinary *strata_binary_open (const char *path, GError **error);
void strata_binary_free (StrataBinary *self);
/* The binary of one of the profile's objects, opened on first use and kept with the profile. NULL if the object
 * has no path or cannot be read. Readers may call it too, while they still add objects. */
StrataBinary *strata_binary_for_object (StrataProfile *profile, guint32 object);
/* The same, but debug information that is not on this machine is asked of the servers in DEBUGINFOD_URLS. */
StrataBinary *strata_binary_for_object_with_downloads (StrataProfile *profile, guint32 object);

/* The address that the linker gave to @offset, or @offset itself if it is in no segment. */
guint64 strata_binary_get_address (StrataBinary *self, guint64 offset);
/* Whether a mapping of @size bytes at @offset could be part of one of its executable segments. With @whole, it
 * must be the entire segment, rounded out to pages. */
gboolean strata_binary_has_segment (StrataBinary *self, guint64 offset, guint64 size, guint64 page_size,
                                    gboolean whole);
/* FALSE if its headers name parts that the file lacks. */
gboolean strata_binary_is_whole (StrataBinary *self);
/* In hexadecimal, or NULL. */
const char *strata_binary_get_build_id (StrataBinary *self);

typedef struct
{
  guint64 start;
  guint64 end;
  const char *name;    /* raw; NULL if there is no symbol, and the bounds come from .eh_frame or from the neighbours */
  gboolean is_stub;    /* the procedure linkage table */
  gboolean lacks_size; /* so it reaches to whatever comes next */
} StrataSymbol;

/* The name of a whole procedure linkage table, and the end of that of each stub. */
#define STRATA_STUB_SUFFIX "@plt"

/* The function that @offset is in, as the linker sees it. source-names.h leads on to what the source calls it. */
StrataSymbol strata_binary_find_function (StrataBinary *self, guint64 offset);
/* The raw names of all the symbols that start at @offset, perhaps repeated. */
GPtrArray *strata_binary_list_symbols_at (StrataBinary *self, guint64 offset);
/* The first function with this long, short or mangled name. Goes through all symbols. */
gboolean strata_binary_find_named (StrataBinary *self, const char *name, StrataSymbol *found);
/* The raw name of the function symbol that covers @offset, or NULL. Needs no debug information. */
const char *strata_binary_find_symbol (StrataBinary *self, guint64 offset);
/* The imported function that the call instruction at @offset calls, or NULL. */
const char *strata_binary_find_callee (StrataBinary *self, guint64 offset);
gboolean strata_binary_imports (StrataBinary *self, const char *function);
/* Where the function starts that other objects get by this name. */
gboolean strata_binary_find_export (StrataBinary *self, const char *function, guint64 *offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataBinary, strata_binary_free)
