#include "analysis/code/listing-builder.h"

#include "base/text.h"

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

static gboolean
check_settings (const StrataSettings *settings, GError **error)
{
  for (const char *const *map = strata_settings_get_values (settings, STRATA_SETTING_PATH_MAP); *map != NULL; map++)
    if (strchr (*map, '=') == NULL)
      {
        g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("A path mapping has the form OLD=NEW, unlike “%s”."),
                     *map);
        return FALSE;
      }
  return TRUE;
}

StrataListingBuilder *
strata_listing_builder_new (const StrataViewRequest *request, GError **error)
{
  StrataSettings *settings = strata_query_get_settings (request->query);
  StrataCodeTableBuilder *builder =
      check_settings (settings, error) ? strata_code_table_builder_new (request, error) : NULL;

  if (builder == NULL)
    return NULL;

  g_autoptr (StrataListingBuilder) self = g_new0 (StrataListingBuilder, 1);
  *self = (StrataListingBuilder){ builder, builder->paths, settings, g_new0 (StrataListing, 1) };
  self->whole_file = strata_settings_has (settings, STRATA_SETTING_SCOPE, "file");
  self->function = STRATA_NONE;
  self->sources = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, source_free);
  self->listing->rows = g_array_new (FALSE, FALSE, sizeof (StrataListingRow));
  self->listing->strings = g_string_chunk_new (16384);
  builder->data->texts = self->listing;
  builder->data->free_texts = listing_free;
  if (!strata_listing_builder_choose_hidden_remarks (self, error)
      || !strata_listing_builder_choose_subject (self, request->selection, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
strata_listing_builder_free (StrataListingBuilder *self)
{
  g_hash_table_unref (self->sources);
  strata_code_table_builder_free (self->builder);
  g_free (self);
}

static gboolean
is_newer_than_binary (const StrataListingBuilder *self, const StrataSourceFile *source)
{
  GStatBuf text, binary;

  return !source->is_archived && self->binary != NULL && self->object != NULL && g_stat (source->path, &text) == 0
         && g_stat (self->object->path, &binary) == 0 && text.st_mtime > binary.st_mtime;
}

const StrataSourceFile *
strata_listing_builder_get_source (StrataListingBuilder *self, const char *file)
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
    strata_warnings_add (self->builder->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "source-missing",
                         places.archive_only ? _ ("The source file “%s” cannot be shown. %s.")
                                             : _ ("The source file “%s” cannot be shown. %s. Name its folder "
                                                  "(--source-dir) or map its path (--path-map)."),
                         name, error->message);
  else if (is_newer_than_binary (self, source))
    strata_warnings_add (self->builder->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "source-newer",
                         _ ("“%s” is newer than the program, so the numbers may stand beside the wrong lines."), name);
  self->listing->lacks_source |= source == NULL && !places.archive_only;
  if (source != NULL && g_strcmp0 (file, self->listing->file) == 0)
    self->listing->found = g_string_chunk_insert (self->listing->strings, name);
  return source;
}

guint32
strata_listing_builder_add_row (StrataListingBuilder *self, StrataListingRow row)
{
  row.text = g_string_chunk_insert_const (self->listing->strings, row.text);
  row.bytes = row.bytes != NULL ? g_string_chunk_insert_const (self->listing->strings, row.bytes) : NULL;
  row.function = STRATA_NONE;
  g_array_append_val (self->listing->rows, row);
  return strata_code_table_builder_get_row (self->builder, STRATA_NONE, STRATA_CODE_TEXT, self->listing->rows->len, 0);
}

guint32
strata_listing_builder_add_source (StrataListingBuilder *self, const char *file, guint line)
{
  const char *text = strata_source_file_get_line (strata_listing_builder_get_source (self, file), line);

  return strata_listing_builder_add_row (self,
                                         (StrataListingRow){ STRATA_LISTING_SOURCE, text, .file = file, .line = line });
}

guint32
strata_listing_builder_claim_row (StrataListingBuilder *self, guint32 index, guint32 position)
{
  StrataListingRow *row = strata_listing_get_row (self->listing, index);
  guint32 function = self->builder->tree->positions[position].function;

  if (row->function == STRATA_NONE || function == self->function)
    row->function = function;
  return index;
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
choose_focus (const StrataListingBuilder *self)
{
  guint focus = 0;
  double best = 0;

  for (guint i = 0; i < self->listing->rows->len; i++)
    {
      const StrataListingRow *row = strata_listing_get_row (self->listing, i);
      gboolean asked = self->line > 0 && row->line == self->line && g_strcmp0 (row->file, self->listing->file) == 0;
      /* A weight is at most 2. */
      double score = 8 * asked + 4 * (row->function == self->function && row->function != STRATA_NONE)
                     + strata_code_table_builder_get_weight (self->builder, i);

      focus = score > best ? i : focus;
      best = MAX (best, score);
    }
  return focus;
}

StrataTable *
strata_listing_builder_finish (StrataListingBuilder *self, StrataRowOfPosition get_row, gpointer data,
                               GCancellable *cancellable, GError **error)
{
  if (self->listing->rows->len > 0
      && !strata_code_table_builder_credit_positions (self->builder, get_row, data, cancellable, error))
    return NULL;
  if (self->subject.is_wrapped)
    strata_warnings_add (
        self->builder->warnings, STRATA_SEVERITY_NOTE, STRATA_ALL_KINDS, "traced-call",
        _ ("The recorder traces calls of “%s” as a whole, so their cost is at no line or instruction."),
        self->listing->title);
  count_repeats (self->listing);
  self->listing->focus = choose_focus (self);

  StrataTable *table =
      strata_code_table_builder_finish (self->builder, &strata_listing_rows, STRATA_CODE_TABLE_NO_ATTRIBUTES);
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
