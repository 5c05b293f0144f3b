#include "analysis/code/listing-builder.h"

#include "analysis/code/subject.h"
#include "base/text.h"
#include "symbols/cold-parts.h"
#include "symbols/debug-info.h"
#include "symbols/remarks.h"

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

static gboolean
choose_hidden_remarks (StrataListingBuilder *self, GError **error)
{
  for (const char *const *value = strata_settings_get_values (self->settings, STRATA_SETTING_HIDE_REMARKS);
       *value != NULL; value++)
    {
      g_autofree char *id = g_strstrip (g_ascii_strdown (*value, -1));
      g_autoptr (GString) ids = g_string_new (NULL);
      guint kind = 0;

      for (; kind < STRATA_N_REMARK_CLASSES && !g_str_equal (strata_remark_classes[kind].id, id); kind++)
        g_string_append_printf (ids, "%s%s", kind > 0 ? ", " : "", strata_remark_classes[kind].id);
      if (kind == STRATA_N_REMARK_CLASSES)
        {
          g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE,
                       _ ("There is no class of remarks “%s”. The classes are: %s."), *value, ids->str);
          return FALSE;
        }
      self->hidden_remarks |= 1u << kind;
    }
  return TRUE;
}

/* A function can have lines in several files, and a location does not say which it means. */
static const char *
choose_file (const StrataListingBuilder *self)
{
  const StrataTreeSums *tree = self->builder->tree;
  const char *own = strata_paths_get_function_file (self->paths, self->function), *other = NULL;

  for (guint32 position = 1; position < tree->n_positions && (self->line > 0 || own == NULL); position++)
    {
      const char *file;
      guint line;

      if (tree->positions[position].function != self->function
          || !strata_paths_get_line (self->paths, tree->positions[position].node, &file, &line)
          || (self->line > 0 && line != self->line))
        continue;
      if (g_strcmp0 (file, own) == 0)
        return own;
      other = file;
    }
  return other != NULL ? other : own;
}

static void
select_object (StrataListingBuilder *self)
{
  if (self->subject.object == STRATA_NONE)
    return;
  self->object = strata_profile_get_object (self->paths->profile, self->subject.object);
  self->binary = self->paths->binaries[self->subject.object];
  self->listing->object = self->object->name;
}

static void
select_function (StrataListingBuilder *self, guint32 function)
{
  self->function = function;
  self->listing->title = strata_paths_get_function_name (self->paths, function);
  self->listing->file = choose_file (self);
  self->subject = *strata_paths_function (self->paths, function);

  const StrataSubframe *subframe = strata_paths_subframe (self->paths, self->subject.first_subframe);
  self->offset = subframe->frame == STRATA_NONE || subframe->wrapper != NULL
                     ? self->subject.start
                     : strata_profile_get_frame (self->paths->profile, subframe->frame)->offset;
  select_object (self);
}

static gboolean
select_file (StrataListingBuilder *self, const char *name)
{
  g_autofree char *tail = g_strconcat ("/", name, NULL);
  const char *file;
  guint line;

  for (guint32 node = 1; node < strata_paths_get_n_nodes (self->paths); node++)
    if (strata_paths_get_line (self->paths, node, &file, &line)
        && (g_str_equal (file, name) || g_str_has_suffix (file, tail)))
      {
        select_function (self, strata_paths_get_function (self->paths, node));
        self->listing->file = file;
        self->whole_file = TRUE;
        return TRUE;
      }
  return FALSE;
}

static gboolean
select_symbol (StrataListingBuilder *self, guint32 object, const char *name)
{
  StrataBinary *binary = self->paths->binaries[object];
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));
  StrataSymbol symbol;

  if (binary == NULL || !strata_binary_find_named (binary, name, &symbol))
    return FALSE;

  if (!self->paths->follows_gprofng)
    strata_binary_find_cold_part_owner (binary, &symbol, &symbol);
  self->subject = (StrataFunction){ STRATA_FUNCTION_SYMBOL, object, symbol.name, symbol.start, symbol.end };
  strata_paths_find_source_names (self->paths, &self->subject, binary, symbol.start);

  g_autofree char *title = strata_paths_spell (self->paths, &self->subject, self->paths->name_format);
  strata_binary_find_positions (binary, symbol.start, positions);
  self->offset = symbol.start;
  self->listing->title = g_string_chunk_insert (self->listing->strings, title);
  self->listing->file = g_array_index (positions, StrataPosition, 0).file;
  select_object (self);
  return TRUE;
}

static gboolean
select_unrecorded (StrataListingBuilder *self, const char *location)
{
  g_autofree char *name = strata_location_dup_name (location, &self->line);
  gboolean found = FALSE;

  for (guint32 object = 0; object < self->paths->profile->objects->len && !found; object++)
    found = select_symbol (self, object, name);
  if (!found && !select_file (self, name))
    return FALSE;

  g_strfreev (self->builder->data->subject);
  self->builder->data->subject = g_strdupv ((char *[]){ name, NULL });
  return TRUE;
}

/* The subject is a recorded function, a source file, or a function that no event reached. */
static gboolean
choose_subject (StrataListingBuilder *self, const char *const *selection, GError **error)
{
  guint n_names = g_strv_length ((GStrv) selection);
  const char *const *innermost = selection + (n_names > 0 ? n_names - 1 : 0);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GArray) subject = strata_subject_resolve (self->builder, innermost, TRUE, &self->line, &failure);

  if (subject == NULL && !select_unrecorded (self, *innermost))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  if (subject != NULL && subject->len > 0)
    select_function (self, g_array_index (subject, guint32, 0));
  return TRUE;
}

GArray *
strata_listing_builder_list_parts (const StrataListingBuilder *self)
{
  const StrataFunction *function = &self->subject;
  gboolean has_symbol = function->kind == STRATA_FUNCTION_SYMBOL && function->raw_name != NULL;
  GArray *parts = has_symbol && !self->paths->follows_gprofng
                      ? strata_binary_list_cold_parts (self->binary, function->start)
                      : g_array_new (FALSE, FALSE, sizeof (StrataSymbol));

  if (has_symbol)
    g_array_prepend_vals (parts, &(StrataSymbol){ function->start, function->end, function->raw_name }, 1);
  return parts;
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
  if (!choose_hidden_remarks (self, error) || !choose_subject (self, request->selection, error))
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
  StrataSourceSearch search = { self->object != NULL ? self->object->archive : NULL, self->paths->profile->archive_only,
                                strata_settings_get_values (self->settings, STRATA_SETTING_PATH_MAP),
                                strata_settings_get_values (self->settings, STRATA_SETTING_SOURCE_DIR) };

  if (g_hash_table_contains (self->sources, file))
    return g_hash_table_lookup (self->sources, file);

  g_autoptr (GError) error = NULL;
  StrataSourceFile *source = strata_source_file_find (file, &search, &error);
  g_autofree char *name = strata_text_from_bytes (source != NULL ? source->path : file);
  g_hash_table_insert (self->sources, (gpointer) file, source);
  if (source == NULL)
    strata_warnings_add (self->builder->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "source-missing",
                         search.archive_only ? _ ("The source file “%s” cannot be shown. %s.")
                                             : _ ("The source file “%s” cannot be shown. %s. Name its folder "
                                                  "(--source-dir) or map its path (--path-map)."),
                         name, error->message);
  else if (is_newer_than_binary (self, source))
    strata_warnings_add (self->builder->warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "source-newer",
                         _ ("“%s” is newer than the program, so the numbers may stand beside the wrong lines."), name);
  self->listing->lacks_source |= source == NULL && !search.archive_only;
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

  guint32 index =
      strata_code_table_builder_get_row (self->builder, STRATA_NONE, STRATA_CODE_TEXT, self->listing->rows->len, 0);
  g_assert_cmpuint (index + 1, ==, self->listing->rows->len);
  return index;
}

guint32
strata_listing_builder_add_source (StrataListingBuilder *self, const char *file, guint line)
{
  const char *text = strata_source_file_get_line (strata_listing_builder_get_source (self, file), line);

  return strata_listing_builder_add_row (self,
                                         (StrataListingRow){ STRATA_LISTING_SOURCE, text, .file = file, .line = line });
}

guint32
strata_listing_builder_mark_reached (StrataListingBuilder *self, guint32 index, guint32 position)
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

/* The costliest row of the line that was asked for, or else of the function. */
static guint
choose_focus (const StrataListingBuilder *self)
{
  guint focus = 0;
  double best = 0;

  for (guint i = 0; i < self->listing->rows->len; i++)
    {
      const StrataListingRow *row = strata_listing_get_row (self->listing, i);
      gboolean asked = self->line > 0 && row->line == self->line && g_strcmp0 (row->file, self->listing->file) == 0;
      /* A weight is at most 2, so it only breaks ties. */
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
