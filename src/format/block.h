/* A block holds rows of one kind, stored by column, compressed and with checksums. Each can be read by itself. */
#pragma once

#include "format/observations.h"

#include <glib.h>

#define STRATA_BLOCK_MAGIC "\x89STR"
#define STRATA_MAX_BLOCK_ROWS 4096
/* A reader ignores any further columns. */
#define STRATA_MAX_BLOCK_COLUMNS 28
#define STRATA_MAX_BLOCK_TEXT (1 << 20)

/* Little-endian. */
typedef struct
{
  char magic[4];
  guint16 version;
  guint16 kind;
  guint32 number; /* counts the blocks of the file of observations, from 0 */
  guint32 n_rows;
  guint32 plain_size;
  guint32 packed_size; /* of the zstd frame that follows */
  guint32 packed_checksum;
  guint32 header_checksum; /* of the fields before it */
} StrataBlockHeader;

/* Both keep buffers from one block to the next, so each is for one thread. */
typedef struct _StrataBlockEncoder StrataBlockEncoder;
typedef struct _StrataBlockDecoder StrataBlockDecoder;

/* The columns of a row of @kind; 0 if this version does not know the kind. */
guint strata_block_count_columns (guint kind);

StrataBlockEncoder *strata_block_encoder_new (void);
void strata_block_encoder_free (StrataBlockEncoder *self);
/* Returns the header and its frame, which last until the next call. @text may be NULL. */
const GByteArray *strata_block_encode (StrataBlockEncoder *self, StrataBlockKind kind, guint32 number,
                                       const gint64 *const *rows, guint n_rows, const GString *text);

/* Reads a header from the start of @bytes. Returns FALSE if it is damaged. Its sizes can be trusted only if its version
 * is this one. */
gboolean strata_block_parse_header (gconstpointer bytes, StrataBlockHeader *header);

StrataBlockDecoder *strata_block_decoder_new (void);
void strata_block_decoder_free (StrataBlockDecoder *self);
/* Room for the block's frame. */
gpointer strata_block_decoder_get_input (StrataBlockDecoder *self, const StrataBlockHeader *header);
/* Decodes the frame that was put there. Returns FALSE if it is damaged. */
gboolean strata_block_decode (StrataBlockDecoder *self, const StrataBlockHeader *header);
/* A column that the block lacks is all 0. */
const gint64 *strata_block_decoder_get_column (const StrataBlockDecoder *self, guint column);
const char *strata_block_decoder_get_text (const StrataBlockDecoder *self, gsize *length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataBlockEncoder, strata_block_encoder_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataBlockDecoder, strata_block_decoder_free)
