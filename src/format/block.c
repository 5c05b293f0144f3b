#include "format/block.h"

#include "profile/chunk.h"

#include <zlib.h>
#include <zstd.h>

#define MAX_PLAIN_SIZE (16 << 20)
#define COMPRESSION_LEVEL 1
/* From this many rows on, each plane is worth a Huffman table of its own. */
#define ROWS_FOR_OWN_TABLES 512

typedef enum
{
  FROM_LEAST,    /* a value less the base */
  FROM_PREVIOUS, /* the difference from the row before, with its sign in the lowest bit; the base precedes row 0 */
} Coding;

/* Followed by a plane for each byte of the width: the lowest byte of every row, then the next, and so on. */
typedef struct __attribute__ ((packed))
{
  guint8 coding;
  guint8 width;
  guint64 base;
} ColumnHeader;

struct _StrataBlockEncoder
{
  ZSTD_CCtx *context;
  GByteArray *block;
  gsize plain_size;
  guint64 codes[2][STRATA_MAX_BLOCK_ROWS]; /* by Coding */
};

struct _StrataBlockDecoder
{
  ZSTD_DCtx *context;
  GByteArray *packed;
  GByteArray *plain;
  gsize text_start;
  /* The padding keeps the columns of one row out of the same cache set. */
  gint64 columns[STRATA_MAX_BLOCK_COLUMNS][STRATA_MAX_BLOCK_ROWS + 8];
};

G_STATIC_ASSERT (sizeof (StrataBlockHeader) == 32);
G_STATIC_ASSERT (STRATA_N_COLUMNS (StrataReadingRow) <= STRATA_MAX_BLOCK_COLUMNS);

guint
strata_block_count_columns (guint kind)
{
  static const guint8 counts[STRATA_N_BLOCK_KINDS] = {
    [STRATA_BLOCK_RUN] = STRATA_N_COLUMNS (StrataRunRow),
    [STRATA_BLOCK_STRING] = STRATA_N_COLUMNS (StrataStringRow),
    [STRATA_BLOCK_IMAGE] = STRATA_N_COLUMNS (StrataImageRow),
    [STRATA_BLOCK_THREAD] = STRATA_N_COLUMNS (StrataThreadRow),
    [STRATA_BLOCK_BINARY] = STRATA_N_COLUMNS (StrataBinaryRow),
    [STRATA_BLOCK_MAPPING] = STRATA_N_COLUMNS (StrataMappingRow),
    [STRATA_BLOCK_STACK] = STRATA_N_COLUMNS (StrataStackRow),
    [STRATA_BLOCK_DESCRIPTOR] = STRATA_N_COLUMNS (StrataDescriptorRow),
    [STRATA_BLOCK_NOTE] = STRATA_N_COLUMNS (StrataNoteRow),
    [STRATA_BLOCK_END] = STRATA_N_COLUMNS (StrataEndRow),
    [STRATA_BLOCK_READING] = STRATA_N_COLUMNS (StrataReadingRow),
    [STRATA_BLOCK_TICK] = STRATA_N_COLUMNS (StrataTickRow),
    [STRATA_BLOCK_SWITCH] = STRATA_N_COLUMNS (StrataSwitchRow),
    [STRATA_BLOCK_IO] = STRATA_N_COLUMNS (StrataIoRow),
    [STRATA_BLOCK_WAIT] = STRATA_N_COLUMNS (StrataWaitRow),
    [STRATA_BLOCK_HEAP] = STRATA_N_COLUMNS (StrataHeapRow),
    [STRATA_BLOCK_FAULT] = STRATA_N_COLUMNS (StrataFaultRow),
    [STRATA_BLOCK_WAKE] = STRATA_N_COLUMNS (StrataWakeRow),
    [STRATA_BLOCK_OPENMP_WAIT] = STRATA_N_COLUMNS (StrataOpenMPWaitRow),
  };

  return kind < STRATA_N_BLOCK_KINDS ? counts[kind] : 0;
}

static guint32
checksum (gconstpointer bytes, gsize size)
{
  return (guint32) crc32_z (0, bytes, size);
}

StrataBlockEncoder *
strata_block_encoder_new (void)
{
  StrataBlockEncoder *self = g_new (StrataBlockEncoder, 1);

  self->context = ZSTD_createCCtx ();
  self->block = g_byte_array_new ();
  ZSTD_CCtx_setParameter (self->context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
  return self;
}

void
strata_block_encoder_free (StrataBlockEncoder *self)
{
  ZSTD_freeCCtx (self->context);
  g_byte_array_unref (self->block);
  g_free (self);
}

static void
append (StrataBlockEncoder *self, gconstpointer bytes, gsize size, ZSTD_EndDirective directive)
{
  ZSTD_inBuffer input = { bytes, size, 0 };
  gsize left;

  self->plain_size += size;
  do
    {
      gsize used = self->block->len;

      g_byte_array_set_size (self->block, used + ZSTD_CStreamOutSize ());

      ZSTD_outBuffer output = { self->block->data, self->block->len, used };
      left = ZSTD_compressStream2 (self->context, &output, &input, directive);
      g_assert (!ZSTD_isError (left));
      g_byte_array_set_size (self->block, output.pos);
    }
  while (input.pos < size || (left > 0 && directive != ZSTD_e_continue));
}

static guint
count_bytes (guint64 bits)
{
  return bits == 0 ? 0 : 8 - __builtin_clzll (bits) / 8;
}

/* Fills in both codings of a column, and returns the header of the shorter. */
static ColumnHeader
choose_coding (StrataBlockEncoder *self, const gint64 *const *rows, guint n_rows, guint column)
{
  guint64 *offsets = self->codes[FROM_LEAST], *steps = self->codes[FROM_PREVIOUS];
  gint64 least = rows[0][column], most = least;
  guint64 previous = least, all_steps = 0;
  gint64 bits_saved = 0;

  for (guint i = 0; i < n_rows; i++)
    {
      offsets[i] = rows[i][column];
      least = MIN (least, rows[i][column]);
      most = MAX (most, rows[i][column]);
    }
  for (guint i = 0; i < n_rows && least < most; i++)
    {
      guint64 step = offsets[i] - previous;

      previous = offsets[i];
      offsets[i] -= least;
      all_steps |= steps[i] = step << 1 ^ -(step >> 63);
      bits_saved += __builtin_clzll (steps[i] | 1) - __builtin_clzll (offsets[i] | 1);
    }
  if (bits_saved > n_rows)
    return (ColumnHeader){ FROM_PREVIOUS, count_bytes (all_steps), GUINT64_TO_LE (rows[0][column]) };
  return (ColumnHeader){ FROM_LEAST, count_bytes ((guint64) most - (guint64) least), GUINT64_TO_LE (least) };
}

static void
append_column (StrataBlockEncoder *self, const gint64 *const *rows, guint n_rows, guint column)
{
  ColumnHeader header = choose_coding (self, rows, n_rows, column);
  const guint64 *codes = self->codes[header.coding];
  guint8 plane[STRATA_MAX_BLOCK_ROWS];

  append (self, &header, sizeof header, ZSTD_e_continue);
  for (guint byte = 0; byte < header.width; byte++)
    {
      for (guint i = 0; i < n_rows; i++)
        plane[i] = codes[i] >> 8 * byte;
      append (self, plane, n_rows, n_rows >= ROWS_FOR_OWN_TABLES ? ZSTD_e_flush : ZSTD_e_continue);
    }
}

const GByteArray *
strata_block_encode (StrataBlockEncoder *self, StrataBlockKind kind, guint32 number, const gint64 *const *rows,
                     guint n_rows, const GString *text)
{
  guint8 n_columns = strata_block_count_columns (kind);
  StrataBlockHeader header = { .version = GUINT16_TO_LE (STRATA_RECORDING_VERSION),
                               .kind = GUINT16_TO_LE (kind),
                               .number = GUINT32_TO_LE (number),
                               .n_rows = GUINT32_TO_LE (n_rows) };

  g_assert (n_rows > 0 && n_rows <= STRATA_MAX_BLOCK_ROWS);
  self->plain_size = 0;
  g_byte_array_set_size (self->block, sizeof header);
  append (self, &n_columns, sizeof n_columns, ZSTD_e_continue);
  for (guint column = 0; column < n_columns; column++)
    append_column (self, rows, n_rows, column);
  append (self, text != NULL ? text->str : "", text != NULL ? text->len : 0, ZSTD_e_end);
  g_assert_cmpuint (self->plain_size, <=, MAX_PLAIN_SIZE);

  memcpy (header.magic, STRATA_BLOCK_MAGIC, sizeof header.magic);
  header.plain_size = GUINT32_TO_LE (self->plain_size);
  header.packed_size = GUINT32_TO_LE (self->block->len - sizeof header);
  header.packed_checksum =
      GUINT32_TO_LE (checksum (self->block->data + sizeof header, self->block->len - sizeof header));
  header.header_checksum = GUINT32_TO_LE (checksum (&header, offsetof (StrataBlockHeader, header_checksum)));
  memcpy (self->block->data, &header, sizeof header);
  return self->block;
}

gboolean
strata_block_parse_header (gconstpointer bytes, StrataBlockHeader *header)
{
  memcpy (header, bytes, sizeof *header);
  if (memcmp (header->magic, STRATA_BLOCK_MAGIC, sizeof header->magic) != 0
      || GUINT32_FROM_LE (header->header_checksum) != checksum (bytes, offsetof (StrataBlockHeader, header_checksum)))
    return FALSE;
  header->version = GUINT16_FROM_LE (header->version);
  header->kind = GUINT16_FROM_LE (header->kind);
  header->number = GUINT32_FROM_LE (header->number);
  header->n_rows = GUINT32_FROM_LE (header->n_rows);
  header->plain_size = GUINT32_FROM_LE (header->plain_size);
  header->packed_size = GUINT32_FROM_LE (header->packed_size);
  header->packed_checksum = GUINT32_FROM_LE (header->packed_checksum);
  return header->version > STRATA_RECORDING_VERSION
         || (header->version == STRATA_RECORDING_VERSION && header->n_rows > 0
             && header->n_rows <= STRATA_MAX_BLOCK_ROWS && header->plain_size > 0
             && header->plain_size <= MAX_PLAIN_SIZE && header->packed_size <= 2 * MAX_PLAIN_SIZE);
}

/* Making a context takes longer than decoding a small block, of which a job of many ranks has many. */
static ZSTD_DCtx *spare_context;

StrataBlockDecoder *
strata_block_decoder_new (void)
{
  StrataBlockDecoder *self = g_new (StrataBlockDecoder, 1);

  self->context = __atomic_exchange_n (&spare_context, NULL, __ATOMIC_ACQ_REL);
  if (self->context == NULL)
    self->context = ZSTD_createDCtx ();
  self->packed = g_byte_array_new ();
  self->plain = g_byte_array_new ();
  return self;
}

void
strata_block_decoder_free (StrataBlockDecoder *self)
{
  ZSTD_freeDCtx (__atomic_exchange_n (&spare_context, self->context, __ATOMIC_ACQ_REL));
  g_byte_array_unref (self->packed);
  g_byte_array_unref (self->plain);
  g_free (self);
}

gpointer
strata_block_decoder_get_input (StrataBlockDecoder *self, const StrataBlockHeader *header)
{
  return g_byte_array_set_size (self->packed, header->packed_size)->data;
}

STRATA_VECTORIZED static void
decode_column (const ColumnHeader *header, const guint8 *restrict planes, gsize n_rows, guint64 *restrict values)
{
  guint64 base = GUINT64_FROM_LE (header->base), start = header->coding == FROM_LEAST ? base : 0;

  if (header->width == 0)
    for (gsize i = 0; i < n_rows; i++)
      values[i] = start;
  else
    for (gsize i = 0; i < n_rows; i++)
      values[i] = start + planes[i];
  for (gsize byte = 1; byte < header->width; byte++)
    for (gsize i = 0; i < n_rows; i++)
      values[i] += (guint64) planes[byte * n_rows + i] << 8 * byte;
  for (gsize i = 0; header->coding == FROM_PREVIOUS && i < n_rows; i++)
    values[i] = base += values[i] >> 1 ^ -(values[i] & 1);
}

gboolean
strata_block_decode (StrataBlockDecoder *self, const StrataBlockHeader *header)
{
  const guint8 *plain = g_byte_array_set_size (self->plain, header->plain_size)->data;
  guint n_known = strata_block_count_columns (header->kind);
  gsize at = 1;

  if (checksum (self->packed->data, header->packed_size) != header->packed_checksum
      || ZSTD_decompressDCtx (self->context, self->plain->data, header->plain_size, self->packed->data,
                              header->packed_size)
             != header->plain_size)
    return FALSE;
  for (guint column = 0; column < plain[0]; column++)
    {
      ColumnHeader layout;

      if (at + sizeof layout > header->plain_size)
        return FALSE;
      memcpy (&layout, plain + at, sizeof layout);
      at += sizeof layout;
      if (layout.coding > FROM_PREVIOUS || layout.width > sizeof (guint64)
          || at + (gsize) layout.width * header->n_rows > header->plain_size)
        return FALSE;
      if (column < n_known)
        decode_column (&layout, plain + at, header->n_rows, (guint64 *) self->columns[column]);
      at += (gsize) layout.width * header->n_rows;
    }
  for (guint column = plain[0]; column < n_known; column++)
    memset (self->columns[column], 0, header->n_rows * sizeof (gint64));
  self->text_start = at;
  return TRUE;
}

const gint64 *
strata_block_decoder_get_column (const StrataBlockDecoder *self, guint column)
{
  return self->columns[column];
}

const char *
strata_block_decoder_get_text (const StrataBlockDecoder *self, gsize *length)
{
  *length = self->plain->len - self->text_start;
  return (const char *) self->plain->data + self->text_start;
}
