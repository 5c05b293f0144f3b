/* Opens a folder and computes views of it. The input holds the folder's files, each after a line "@@@ NAME SIZE".
 * A file is filled up to SIZE with zeros, so that the input need not hold the padding of its blocks.
 * After a line "@@@ +KIND ROWS" come the contents of one block of Strata's, which are compressed and given their
 * checksums here, since no mutation would get past those. A file called "input" is opened in place of the folder. */
#include "analysis/catalog.h"
#include "analysis/table/view.h"
#include "format/block.h"
#include "readers/load.h"
#include "target.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#define MARK "\n@@@ "
#define MAX_SIZE (1 << 18)
#define VIEWS_PER_INPUT 4

/* At most one folder deep, and with no way out of it. */
static gboolean
is_plain_name (const char *name)
{
  return g_regex_match_simple ("^(\\w[\\w.-]{0,60}/)?\\w[\\w.-]{0,60}$", name, G_REGEX_RAW, 0);
}

static void
write_file (const char *folder, const char *heading, const char *contents, gsize size)
{
  g_auto (GStrv) words = g_strsplit (heading, " ", 2);

  if (words[0] == NULL || words[1] == NULL || !is_plain_name (words[0]))
    return;

  g_autofree char *path = g_build_filename (folder, words[0], NULL);
  g_autofree char *parent = g_path_get_dirname (path);
  guint64 padded = MIN (g_ascii_strtoull (words[1], NULL, 10), MAX_SIZE);
  g_mkdir_with_parents (parent, 0700);
  if (g_file_set_contents_full (path, contents, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, NULL) && padded > size)
    g_assert_no_errno (truncate (path, (off_t) padded));
}

static void
append_block (GString *file, guint32 number, const char *heading, const char *contents, gsize size)
{
  g_autofree char *packed = g_malloc (ZSTD_compressBound (size));
  gsize packed_size = ZSTD_compress (packed, ZSTD_compressBound (size), contents, size, 1);
  StrataBlockHeader header = { .version = STRATA_RECORDING_VERSION,
                               .number = number,
                               .plain_size = size,
                               .packed_size = packed_size,
                               .packed_checksum = crc32_z (0, (const Bytef *) packed, packed_size) };
  char *rest;

  memcpy (header.magic, STRATA_BLOCK_MAGIC, sizeof header.magic);
  header.kind = g_ascii_strtoull (heading, &rest, 10);
  header.n_rows = g_ascii_strtoull (rest, NULL, 10);
  header.header_checksum = crc32_z (0, (const Bytef *) &header, offsetof (StrataBlockHeader, header_checksum));
  g_string_append_len (file, (const char *) &header, sizeof header);
  g_string_append_len (file, packed, (gssize) packed_size);
}

static void
unpack (const char *folder, const char *data, const char *end)
{
  g_autoptr (GString) blocks = g_string_new (NULL);
  guint32 n_blocks = 0;

  for (const char *mark = memmem (data, end - data, MARK, strlen (MARK)); mark != NULL;)
    {
      const char *start = mark + strlen (MARK), *newline = memchr (start, '\n', end - start);

      if (newline == NULL)
        break;
      mark = memmem (newline + 1, end - newline - 1, MARK, strlen (MARK));

      g_autofree char *heading = g_strndup (start, newline - start);
      gsize size = (mark != NULL ? mark : end) - newline - 1;
      if (heading[0] == '+')
        append_block (blocks, n_blocks++, heading, newline + 1, size);
      else
        write_file (folder, heading, newline + 1, size);
    }
  if (n_blocks > 0)
    write_file (folder, STRATA_OBSERVATIONS_FILE " 0", blocks->str, blocks->len);
}

static void
show_table (StrataTable *table)
{
  for (guint row = 0; row < MIN (table->n_rows, 5); row++)
    {
      g_autofree char *name = strata_table_dup_name (table, row);

      g_assert_true (g_utf8_validate (name, -1, NULL));
      g_free (strata_table_dup_filter (table, row));
      for (guint i = 0; i < table->columns->len; i++)
        g_free (strata_table_format_cell (table, table->columns->pdata[i], row));
    }
}

/* All views would take too long, so the input's length picks a few. */
static void
compute_views (StrataProfile *profile, gsize choice)
{
  g_autoptr (StrataQuery) query = strata_query_new (profile, NULL, STRATA_ALL_TIME, NULL, NULL, NULL);
  const StrataView *const *views = strata_views ();
  guint n_views = g_strv_length ((GStrv) views);

  for (guint i = 0; i < VIEWS_PER_INPUT; i++)
    {
      const StrataView *view = views[(choice + i * n_views / VIEWS_PER_INPUT) % n_views];
      g_autoptr (StrataTable) table = strata_view_compute (view, query, NULL, NULL, NULL);

      if (table != NULL)
        show_table (table);
    }
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *position)
{
  return remove (path);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autofree char *folder = g_dir_make_tmp ("strata-fuzz-XXXXXX", NULL);
  g_autoptr (GError) error = NULL;

  unpack (folder, (const char *) data, (const char *) data + size);

  g_autofree char *file = g_build_filename (folder, "input", NULL);
  StrataProfile *profile =
      strata_profile_load ((const char *const[]){ g_file_test (file, G_FILE_TEST_IS_REGULAR) ? file : folder, NULL },
                           &(StrataLoadOptions){ .archive_only = TRUE }, NULL, &error);
  g_assert_true ((profile == NULL) == (error != NULL));
  if (profile != NULL)
    compute_views (profile, size);
  g_clear_pointer (&profile, strata_profile_unref);
  g_assert_no_errno (nftw (folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS));
  return 0;
}
