/* Finds the blocks of a recording in its two files, and reports those that are damaged or missing. */
#pragma once

#include "format/block.h"
#include "readers/common/reader.h"

typedef struct _StrataBlocks StrataBlocks;

/* Reads only the headers. Fails for a newer version, and for more rows than the files can honestly hold. */
StrataBlocks *strata_blocks_open (const char *folder, const char *name, StrataProgress *progress, GError **error);
void strata_blocks_free (StrataBlocks *self);

guint strata_blocks_count (const StrataBlocks *self, StrataBlockKind kind);
/* Of all kinds if @kind is 0. */
guint64 strata_blocks_count_rows (const StrataBlocks *self, StrataBlockKind kind);
/* Decodes a block, and returns its number of rows, or 0 if it is damaged. Several threads may call this. */
guint strata_blocks_decode (StrataBlocks *self, StrataBlockKind kind, guint index, StrataBlockDecoder *decoder);
/* Copies one row of a decoded block. */
void strata_blocks_get_row (const StrataBlockDecoder *decoder, StrataBlockKind kind, guint index, gpointer row);
/* All rows of a kind. */
GArray *strata_blocks_read_rows (StrataBlocks *self, StrataBlockKind kind);

/* Whether the recorder is still writing. */
gboolean strata_blocks_is_growing (const StrataBlocks *self);
/* Whether rows of @kind may be missing through damage. This and the next are final once all blocks are decoded. */
gboolean strata_blocks_may_lack (const StrataBlocks *self, StrataBlockKind kind);
/* Whether a block, of whatever kind, is missing between this one and the last of @kind. @index may be their count. */
gboolean strata_blocks_follows_gap (const StrataBlocks *self, StrataBlockKind kind, guint index);
void strata_blocks_warn (const StrataBlocks *self, StrataWarnings *warnings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataBlocks, strata_blocks_free)
