#include "analysis/code/lister.h"

#include "analysis/code/subject.h"
#include "profile/text.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

static void
listing_free (gpointer data)
{
  StrataListing *listing = data;

  g_string_chunk_free (listing->strings);
  g_array_unref (listing->rows);
  g_free (listing->hot);
  g_free (listing);
}

static void
source_free (gpointer source)
{
  if (source != NULL)
    strata_source_file_free (source);
}

/* A function can have lines in several files, and a location does not say which it means. */
static const char *
choose_file (const StrataLister *self)
{
  const StrataTally *tally = self->ledger->tally;
  const char *own = strata_paths_get_function_file (self->paths, self->function), *other = NULL;

  for (guint32 position = 1; position < tally->n_places && (self->line > 0 || own == NULL); position++)
    {
      const char *file;
      guint line;

      if (tally->places[position].function != self->function
          || !strata_paths_get_line (self->paths, tally->places[position].node, &file, &line)
          || (self->line > 0 && line != self->line))
        continue;
      if (g_strcmp0 (file, own) == 0)
        return own;
      other = file;
    }
  return other != NULL ? other : own;
}

static void
take_subject (StrataLister *self, guint32 function)
{
  guint32 object = strata_paths_get_function_object (self->paths, function);

  self->function = function;
  self->listing->title = strata_paths_get_function_name (self->paths, function);
  self->listing->file = choose_file (self);
  if (object == STRATA_NONE)
    return;
  self->object = strata_profile_get_object (self->paths->profile, object);
  self->binary = self->paths->binaries[object];
  self->listing->object = self->object->name;
}

StrataLister *
strata_lister_new (const StrataViewRequest *request, GError **error)
{
  g_autoptr (StrataLedger) ledger = strata_ledger_new (request, error);
  guint n_names = g_strv_length ((GStrv) request->selection), line;
  const char *const *innermost = request->selection + (n_names > 0 ? n_names - 1 : 0);
  g_autoptr (GArray) subject = ledger != NULL ? strata_subject_resolve (ledger, innermost, TRUE, &line, error) : NULL;

  if (subject == NULL)
    return NULL;

  StrataLister *self = g_new0 (StrataLister, 1);
  self->ledger = g_steal_pointer (&ledger);
  self->paths = self->ledger->paths;
  self->settings = strata_query_get_settings (request->query);
  self->whole_file = strata_settings_has (self->settings, STRATA_SETTING_SCOPE, "file");
  self->function = STRATA_NONE;
  self->line = line;
  self->sources = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, source_free);
  self->ledger->data->texts = self->listing = g_new0 (StrataListing, 1);
  self->ledger->data->free_texts = listing_free;
  self->listing->rows = g_array_new (FALSE, FALSE, sizeof (StrataListingRow));
  self->listing->strings = g_string_chunk_new (16384);
  if (subject->len > 0)
    take_subject (self, g_array_index (subject, guint32, 0));
  return self;
}

void
strata_lister_free (StrataLister *self)
{
  g_hash_table_unref (self->sources);
  strata_ledger_free (self->ledger);
  g_free (self);
}

static gboolean
is_newer_than_binary (const StrataLister *self, const StrataSourceFile *source)
{
  GStatBuf text, binary;

  return !source->is_archived && self->binary != NULL && g_stat (source->path, &text) == 0
         && g_stat (self->object->path, &binary) == 0 && text.st_mtime > binary.st_mtime;
}

const StrataSourceFile *
strata_lister_get_source (StrataLister *self, const char *file)
{
  StrataSourcePlaces places = { self->object != NULL ? self->object->archive : NULL, self->paths->profile->archive_only,
                                strata_settings_get_values (self->settings, STRATA_SETTING_PATH_MAP),
                                strata_settings_get_values (self->settings, STRATA_SETTING_SOURCE_DIR) };

  if (g_hash_table_contains (self->sources, file))
    return g_hash_table_lookup (self->sources, file);

  g_autoptr (GError) error = NULL;
  StrataSourceFile *source = strata_source_file_find (file, &places, &error);
  g_autofree char *name = strata_text_from_bytes (source != NULL ? source->path : file);
  g_hash_table_insert (self->sources, (gpointer) file, source);
  if (source == NULL)
    strata_warnings_add (self->ledger->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "source-missing",
                         places.archive_only ? _ ("The source file “%s” cannot be shown. %s.")
                                             : _ ("The source file “%s” cannot be shown. %s. Name its folder "
                                                  "(--source-dir) or map its path (--path-map)."),
                         name, error->message);
  else if (is_newer_than_binary (self, source))
    strata_warnings_add (self->ledger->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "source-newer",
                         _ ("“%s” is newer than the program, so the numbers may stand beside the wrong lines."), name);
  self->listing->lacks_source |= source == NULL && !places.archive_only;
  if (source != NULL && g_strcmp0 (file, self->listing->file) == 0)
    self->listing->found = g_string_chunk_insert (self->listing->strings, name);
  return source;
}

guint32
strata_lister_add_row (StrataLister *self, StrataListingRow row)
{
  row.text = g_string_chunk_insert_const (self->listing->strings, row.text);
  row.bytes = row.bytes != NULL ? g_string_chunk_insert_const (self->listing->strings, row.bytes) : NULL;
  row.function = STRATA_NONE;
  g_array_append_val (self->listing->rows, row);
  return strata_ledger_get_row (self->ledger, STRATA_NONE, STRATA_CODE_TEXT, self->listing->rows->len, 0);
}

guint32
strata_lister_add_source (StrataLister *self, const char *file, guint line)
{
  const char *text = strata_source_file_get_line (strata_lister_get_source (self, file), line);

  return strata_lister_add_row (self, (StrataListingRow){ STRATA_LISTING_SOURCE, text, .file = file, .line = line });
}

static void
count_repeats (StrataListing *listing)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < listing->rows->len; i++)
    {
      StrataListingRow *row = strata_listing_get_row (listing, i);

      row->repeat = GPOINTER_TO_UINT (g_hash_table_lookup (counts, row->text));
      g_hash_table_insert (counts, (gpointer) row->text, GUINT_TO_POINTER (row->repeat + 1));
    }
}

/* Of the rows of the line that was asked for, or else of the function, the costliest. */
static guint
choose_focus (const StrataLister *self)
{
  guint focus = 0;
  double best = 0;

  for (guint i = 0; i < self->listing->rows->len; i++)
    {
      const StrataListingRow *row = strata_listing_get_row (self->listing, i);
      gboolean asked = self->line > 0 && row->line == self->line && g_strcmp0 (row->file, self->listing->file) == 0;
      /* A weight is at most 2. */
      double score = 8 * asked + 4 * (row->function == self->function) + strata_ledger_get_weight (self->ledger, i);

      focus = score > best ? i : focus;
      best = MAX (best, score);
    }
  return focus;
}

StrataTable *
strata_lister_finish (StrataLister *self, StrataRowOfPosition get_row, gpointer data, GCancellable *cancellable,
                      GError **error)
{
  if (self->listing->rows->len > 0 && !strata_ledger_credit_positions (self->ledger, get_row, data, cancellable, error))
    return NULL;
  count_repeats (self->listing);
  self->listing->focus = choose_focus (self);

  StrataTable *table = strata_ledger_finish (self->ledger, &strata_listing_rows, STRATA_LEDGER_NO_ATTRIBUTES);
  self->listing->hot = g_new0 (guint8, table->n_rows + 1);
  for (guint i = 0; i < table->columns->len; i++)
    {
      const StrataColumn *column = g_ptr_array_index (table->columns, i);

      if (!(column->flags & STRATA_COLUMN_HIDDEN) || column == table->sort)
        strata_listing_mark_hot_rows (table, column, self->listing->hot);
    }
  table->sort = NULL;
  strata_listing_add_attributes (table);
  return table;
}
