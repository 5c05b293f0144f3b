#include "readers/strata/blocks.h"

#include "base/input.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/file.h>
#include <unistd.h>

#define SEARCH_WINDOW 65536
/* Every event has a time in ns, so none compresses to much under a byte. */
#define MAX_ROWS_PER_BYTE 8
#define ROWS_ALWAYS_ALLOWED 100000

enum
{
  OBSERVATIONS,
  DEFINITIONS,
  N_FILES
};

static const char *const file_names[N_FILES] = { STRATA_OBSERVATIONS_FILE, STRATA_DEFINITIONS_FILE };

typedef struct
{
  StrataBlockHeader header;
  gint64 offsets[N_FILES]; /* of its frame, or -1 if that file lacks it */
} Block;

typedef struct
{
  int fd;
  guint64 size;
  char *failure;   /* why it cannot be opened */
  gint n_damaged;  /* blocks, or stretches between blocks */
  gboolean is_cut; /* it ends in the middle of a block */
  gboolean has_end;
} File;

struct _StrataBlocks
{
  char *name;
  StrataProgress *progress;
  File files[N_FILES];
  gboolean is_growing;
  GArray *blocks;                        /* Block, by number */
  GArray *by_kind[STRATA_N_BLOCK_KINDS]; /* their indices */
  guint64 n_rows[STRATA_N_BLOCK_KINDS];
  guint newest_version;
  guint n_missing;
  gboolean lacks_last_events;
  gint n_lost[STRATA_N_BLOCK_KINDS];
};

/* Returns the position of the next header that is sound, or the size of the file. */
static guint64
search_header (const File *file, guint64 from)
{
  g_autofree char *window = g_malloc (SEARCH_WINDOW);
  StrataBlockHeader header;

  for (gsize length;
       (length = strata_input_read (file->fd, from, window, MIN (SEARCH_WINDOW, file->size - from))) >= sizeof header;
       from += length - sizeof header + 1)
    for (gsize i = 0; i + sizeof header <= length; i++)
      if (window[i] == STRATA_BLOCK_MAGIC[0] && strata_block_parse_header (window + i, &header))
        return from + i;
  return file->size;
}

static void
scan_file (StrataBlocks *self, guint which)
{
  File *file = &self->files[which];

  for (guint64 at = 0; at < file->size;)
    {
      char bytes[sizeof (StrataBlockHeader)];
      Block block = { .offsets = { -1, -1 } };

      file->is_cut =
          file->size - at < sizeof bytes || strata_input_read (file->fd, at, bytes, sizeof bytes) < sizeof bytes;
      if (file->is_cut)
        return;
      if (!strata_block_parse_header (bytes, &block.header))
        {
          file->n_damaged++;
          at = search_header (file, at + 1);
          continue;
        }
      self->newest_version = MAX (self->newest_version, block.header.version);
      file->is_cut = block.header.packed_size > file->size - at - sizeof bytes;
      if (file->is_cut || self->newest_version > STRATA_RECORDING_VERSION)
        return;
      block.offsets[which] = (gint64) (at + sizeof bytes);
      file->has_end |= block.header.kind == STRATA_BLOCK_END;
      g_array_append_val (self->blocks, block);

      /* If bytes are missing within this block, the next one starts before where it should. */
      guint64 next = at + sizeof bytes + block.header.packed_size;
      if (file->size - next >= sizeof bytes && strata_input_read (file->fd, next, bytes, sizeof bytes) == sizeof bytes
          && !strata_block_parse_header (bytes, &block.header))
        {
          file->n_damaged++;
          next = search_header (file, at + sizeof bytes);
        }
      at = next;
    }
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  const Block *first = a, *second = b;

  return (first->header.number > second->header.number) - (first->header.number < second->header.number);
}

/* Makes one block of the two copies of a definition, and counts the numbers that neither file has. */
static void
join_copies (StrataBlocks *self)
{
  Block *blocks = (Block *) self->blocks->data;
  guint n_kept = 0, n_in_observations = 0;

  g_array_sort (self->blocks, compare_numbers);
  for (guint i = 0; i < self->blocks->len; i++)
    {
      Block *last = n_kept > 0 ? &blocks[n_kept - 1] : NULL;

      if (last == NULL || last->header.number != blocks[i].header.number)
        blocks[n_kept++] = blocks[i];
      else if (last->offsets[DEFINITIONS] < 0 && memcmp (&last->header, &blocks[i].header, sizeof last->header) == 0)
        last->offsets[DEFINITIONS] = blocks[i].offsets[DEFINITIONS];
      else
        self->files[OBSERVATIONS].n_damaged++;
      n_in_observations = blocks[n_kept - 1].offsets[OBSERVATIONS] >= 0 ? n_kept : n_in_observations;
    }
  /* After a cut, the later definitions would describe a time of which no event is left. */
  while (n_in_observations > 0 && n_in_observations < n_kept
         && blocks[n_in_observations].header.number == blocks[n_in_observations - 1].header.number + 1)
    n_in_observations++;
  self->lacks_last_events = n_in_observations > 0 ? n_in_observations < n_kept : n_kept > 0;
  g_array_set_size (self->blocks, n_in_observations > 0 ? n_in_observations : n_kept);
  if (self->blocks->len > 0)
    self->n_missing = blocks[self->blocks->len - 1].header.number - (self->blocks->len - 1);
}

static void
index_kinds (StrataBlocks *self)
{
  for (guint kind = 0; kind < STRATA_N_BLOCK_KINDS; kind++)
    self->by_kind[kind] = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < self->blocks->len; i++)
    {
      const Block *block = &g_array_index (self->blocks, Block, i);
      guint kind = block->header.kind;

      if (strata_block_count_columns (kind) == 0)
        continue;
      g_array_append_val (self->by_kind[kind], i);
      self->n_rows[kind] += block->header.n_rows;
      self->n_rows[0] += block->header.n_rows;
      strata_progress_expect (self->progress, block->header.packed_size);
      /* Both files end, so each should have every definition. */
      for (guint which = 0; kind < STRATA_FIRST_EVENT_BLOCK && which < N_FILES; which++)
        if (block->offsets[which] < 0 && self->files[which].has_end && self->files[which].n_damaged == 0)
          self->files[which].n_damaged++;
    }
}

static void
open_file (StrataBlocks *self, const char *folder, guint which)
{
  g_autofree char *path = g_build_filename (folder, file_names[which], NULL);
  g_autoptr (GError) error = NULL;
  File *file = &self->files[which];

  file->fd = strata_input_open (path, &file->size, &error);
  if (file->fd < 0)
    {
      file->size = 0;
      file->failure = g_strdup (error->message);
    }
}

/* The sizes are final only if the recorder had let go of its lock before they were taken. */
static void
open_files (StrataBlocks *self, const char *folder)
{
  File *observations = &self->files[OBSERVATIONS];

  open_file (self, folder, OBSERVATIONS);
  if (observations->fd >= 0)
    {
      self->is_growing = flock (observations->fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
      observations->size = MAX (lseek (observations->fd, 0, SEEK_END), 0);
    }
  if (self->is_growing)
    self->files[DEFINITIONS].fd = -1;
  else
    open_file (self, folder, DEFINITIONS);
}

StrataBlocks *
strata_blocks_open (const char *folder, const char *name, StrataProgress *progress, GError **error)
{
  g_autoptr (StrataBlocks) self = g_new0 (StrataBlocks, 1);

  self->name = g_strdup (name);
  self->progress = progress;
  self->blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  open_files (self, folder);
  for (guint which = 0; which < N_FILES; which++)
    scan_file (self, which);
  join_copies (self);
  index_kinds (self);
  if (self->newest_version > STRATA_RECORDING_VERSION)
    g_set_error (
        error, STRATA_ERROR, STRATA_ERROR_VERSION,
        _ ("“%s” uses recording format %lld, but this Strata reads up to format %d. Open it with a newer Strata."),
        name, (long long) self->newest_version, STRATA_RECORDING_VERSION);
  else if (self->n_rows[0] > ROWS_ALWAYS_ALLOWED + MAX_ROWS_PER_BYTE * (self->files[0].size + self->files[1].size))
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_LIMIT,
                 _ ("“%s” claims more than %d events for each of its bytes, which no real recording has."), name,
                 MAX_ROWS_PER_BYTE);
  else if (self->files[OBSERVATIONS].failure != NULL)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("Cannot read “%s/%s”: %s."), name,
                 STRATA_OBSERVATIONS_FILE, self->files[OBSERVATIONS].failure);
  else
    return g_steal_pointer (&self);
  return NULL;
}

void
strata_blocks_free (StrataBlocks *self)
{
  for (guint which = 0; which < N_FILES; which++)
    {
      if (self->files[which].fd >= 0)
        close (self->files[which].fd);
      g_free (self->files[which].failure);
    }
  for (guint kind = 0; kind < STRATA_N_BLOCK_KINDS; kind++)
    g_array_unref (self->by_kind[kind]);
  g_array_unref (self->blocks);
  g_free (self->name);
  g_free (self);
}

guint
strata_blocks_count (const StrataBlocks *self, StrataBlockKind kind)
{
  return self->by_kind[kind]->len;
}

guint64
strata_blocks_count_rows (const StrataBlocks *self, StrataBlockKind kind)
{
  return self->n_rows[kind];
}

static gboolean
decode_copy (StrataBlocks *self, const Block *block, guint which, StrataBlockDecoder *decoder)
{
  const StrataBlockHeader *header = &block->header;

  if (block->offsets[which] < 0)
    return FALSE;
  if (strata_input_read (self->files[which].fd, block->offsets[which], strata_block_decoder_get_input (decoder, header),
                         header->packed_size)
          == header->packed_size
      && strata_block_decode (decoder, header))
    return TRUE;
  g_atomic_int_inc (&self->files[which].n_damaged);
  return FALSE;
}

guint
strata_blocks_decode (StrataBlocks *self, StrataBlockKind kind, guint index, StrataBlockDecoder *decoder)
{
  const Block *block = &g_array_index (self->blocks, Block, g_array_index (self->by_kind[kind], guint, index));
  /* The copy is always read, so that damage to it is noticed while the other is still sound. */
  gboolean has_copy = decode_copy (self, block, DEFINITIONS, decoder);

  strata_progress_advance (self->progress, block->header.packed_size);
  if (decode_copy (self, block, OBSERVATIONS, decoder) || (has_copy && decode_copy (self, block, DEFINITIONS, decoder)))
    return block->header.n_rows;
  g_atomic_int_inc (&self->n_lost[kind]);
  return 0;
}

void
strata_blocks_get_row (const StrataBlockDecoder *decoder, StrataBlockKind kind, guint index, gpointer row)
{
  for (guint column = strata_block_count_columns (kind); column-- > 0;)
    ((gint64 *) row)[column] = strata_block_decoder_get_column (decoder, column)[index];
}

GArray *
strata_blocks_read_rows (StrataBlocks *self, StrataBlockKind kind)
{
  g_autoptr (StrataBlockDecoder) decoder = strata_block_decoder_new ();
  gsize size = strata_block_count_columns (kind) * sizeof (gint64);
  GArray *rows = g_array_new (FALSE, FALSE, size);

  for (guint block = 0; block < strata_blocks_count (self, kind); block++)
    {
      guint n_rows = strata_blocks_decode (self, kind, block, decoder), first = rows->len;

      g_array_set_size (rows, first + n_rows);
      for (guint i = 0; i < n_rows; i++)
        strata_blocks_get_row (decoder, kind, i, rows->data + (first + i) * size);
    }
  return rows;
}

gboolean
strata_blocks_is_growing (const StrataBlocks *self)
{
  return self->is_growing;
}

gboolean
strata_blocks_may_lack (const StrataBlocks *self, StrataBlockKind kind)
{
  return self->n_missing > 0 || self->n_lost[kind] > 0 || self->lacks_last_events;
}

static guint
count_missing_before (const StrataBlocks *self, StrataBlockKind kind, guint index)
{
  guint at = index < self->by_kind[kind]->len ? g_array_index (self->by_kind[kind], guint, index) : G_MAXUINT;

  return at != G_MAXUINT ? g_array_index (self->blocks, Block, at).header.number - at : self->n_missing;
}

gboolean
strata_blocks_follows_gap (const StrataBlocks *self, StrataBlockKind kind, guint index)
{
  return count_missing_before (self, kind, index) != (index > 0 ? count_missing_before (self, kind, index - 1) : 0);
}

static void
warn_of_file (const StrataBlocks *self, StrataWarnings *warnings, guint which, const char *code, const char *fault,
              const char *consequence)
{
  strata_warnings_add (warnings, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, code, "%s/%s: %s %s", self->name,
                       file_names[which], fault, consequence);
}

void
strata_blocks_warn (const StrataBlocks *self, StrataWarnings *warnings)
{
  guint n_lost = self->n_missing;

  for (guint kind = 0; kind < STRATA_N_BLOCK_KINDS; kind++)
    n_lost += self->n_lost[kind];

  g_autofree char *loss = g_strdup_printf (
      ngettext (
          "%u block of up to 4,096 events is lost, so totals may be too low, and states around it may be wrong.",
          "%u blocks of up to 4,096 events are lost, so totals may be too low, and states around them may be wrong.",
          n_lost),
      n_lost);
  const char *no_loss = _ ("Nothing is lost, since the other file has a copy.");
  for (guint which = 0; which < N_FILES; which++)
    {
      const File *file = &self->files[which];
      gboolean is_garbled =
          file->n_damaged > 0 || (which == OBSERVATIONS && n_lost > 0) || (file->has_end && file->is_cut);

      if (file->failure != NULL)
        warn_of_file (self, warnings, which, "file-missing", _ ("The file is missing or cannot be read."), no_loss);
      else if (is_garbled)
        warn_of_file (self, warnings, which, "file-garbled", _ ("The file is damaged."),
                      which == OBSERVATIONS && n_lost > 0 ? loss : no_loss);
      /* A recorder that is killed leaves both files without their end. */
      if (file->failure == NULL && !file->has_end && self->files[!which].has_end && !self->is_growing)
        warn_of_file (self, warnings, which, "file-cut", _ ("The file is shorter than it was written."),
                      which == OBSERVATIONS && self->lacks_last_events ? _ ("The end of the run is missing.")
                                                                       : no_loss);
    }
}
