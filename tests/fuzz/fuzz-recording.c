/* Opens a folder and computes views of it. The input holds the folder's files, each after a line "@@@ NAME SIZE".
 * A file is filled up to SIZE with zeros, so that the input need not hold the padding of its blocks. */
#include "analysis/catalog.h"
#include "analysis/table/view.h"
#include "readers/load.h"
#include "target.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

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
unpack (const char *folder, const char *data, const char *end)
{
  for (const char *mark = memmem (data, end - data, MARK, strlen (MARK)); mark != NULL;)
    {
      const char *start = mark + strlen (MARK), *newline = memchr (start, '\n', end - start);

      if (newline == NULL)
        return;
      mark = memmem (newline + 1, end - newline - 1, MARK, strlen (MARK));

      g_autofree char *heading = g_strndup (start, newline - start);
      write_file (folder, heading, newline + 1, (mark != NULL ? mark : end) - newline - 1);
    }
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

  StrataProfile *profile = strata_profile_load ((const char *const[]){ folder, NULL },
                                                &(StrataLoadOptions){ .archive_only = TRUE }, NULL, &error);
  g_assert_true ((profile == NULL) == (error != NULL));
  if (profile != NULL)
    compute_views (profile, size);
  g_clear_pointer (&profile, strata_profile_unref);
  g_assert_no_errno (nftw (folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS));
  return 0;
}
