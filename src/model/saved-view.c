#include "model/saved-view.h"

#include "base/input.h"
#include "base/text.h"
#include "model/saved-view-upgrade.h"

#include <glib/gi18n.h>

#define VERSION 2
#define MOST_BYTES (4 * 1024 * 1024)
#define MAIN "Strata View"
#define SETTINGS "Settings"
#define LANES "Lanes"
#define CHIP_PREFIX "Filter "
#define LAYOUT_PREFIX "Table "

static const char *const numbers_ids[] = { "values", "percentages", "both", NULL };
/* Each key lists the columns for which the user's choice equals the key's index in these arrays. */
static const char *const shown_keys[] = { "Hidden", "Shown", NULL };
static const char *const numbers_keys[] = { "AsValues", "AsPercentages", "AsBoth", NULL };

static const char *const lane_list_keys[STRATA_N_LANE_LISTS] = { "Pinned", "Collapsed", "Expanded", "Moves", "Hidden" };

G_STATIC_ASSERT (G_N_ELEMENTS (numbers_ids) == STRATA_NUMBERS_BOTH + 2);
G_STATIC_ASSERT (G_N_ELEMENTS (numbers_keys) == G_N_ELEMENTS (numbers_ids));

gboolean
strata_is_saved_view (const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  return g_str_has_suffix (lower, STRATA_SAVED_VIEW_SUFFIX);
}

static void
write_list (GKeyFile *file, const char *group, const char *key, const char *const *values)
{
  if (values[0] != NULL)
    g_key_file_set_string_list (file, group, key, values, g_strv_length ((GStrv) values));
}

/* A path is any bytes, but a key file is UTF-8. */
static void
write_paths (GKeyFile *file, const char *key, GStrv paths, GFile *folder)
{
  g_auto (GStrv) escaped = g_new0 (char *, g_strv_length (paths) + 1);

  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autoptr (GFile) target = g_file_new_for_path (paths[i]);
      g_autofree char *relative = g_file_get_relative_path (folder, target);

      escaped[i] = g_uri_escape_string (relative != NULL ? relative : g_file_peek_path (target), "/ ", TRUE);
    }
  write_list (file, MAIN, key, (const char *const *) escaped);
}

static void
write_range (GKeyFile *file, const char *start_key, const char *end_key, StrataRange range)
{
  if (range.start > STRATA_ALL_TIME.start)
    g_key_file_set_int64 (file, MAIN, start_key, range.start);
  if (range.end < STRATA_ALL_TIME.end)
    g_key_file_set_int64 (file, MAIN, end_key, range.end);
}

static void
write_choices (GKeyFile *file, const char *group, const char *const *keys, GHashTable *choices)
{
  g_autofree const char **columns = (const char **) g_hash_table_get_keys_as_array (choices, NULL);

  for (int choice = 0; keys[choice] != NULL; choice++)
    {
      g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

      for (const char **id = columns; *id != NULL; id++)
        if (GPOINTER_TO_INT (g_hash_table_lookup (choices, *id)) == choice)
          g_strv_builder_add (builder, *id);

      g_auto (GStrv) ids = g_strv_builder_end (builder);
      write_list (file, group, keys[choice], (const char *const *) ids);
    }
}

static void
write_layout (gpointer view, gpointer value, gpointer file)
{
  const StrataTableLayout *layout = value;
  g_autofree char *group = g_strconcat (LAYOUT_PREFIX, view, NULL);

  write_choices (file, group, shown_keys, layout->shown);
  write_choices (file, group, numbers_keys, layout->column_numbers);
  if (layout->sort != NULL)
    {
      g_key_file_set_string (file, group, "Sort", layout->sort);
      g_key_file_set_boolean (file, group, "Ascending", layout->ascending);
    }
  if (layout->numbers != STRATA_NUMBERS_VALUES)
    g_key_file_set_string (file, group, "Numbers", numbers_ids[layout->numbers]);
  if (layout->limit > 0)
    g_key_file_set_uint64 (file, group, "Limit", layout->limit);
  if (layout->metric != NULL)
    g_key_file_set_string (file, group, "Metric", layout->metric);
  if (layout->order != NULL)
    write_list (file, group, "Order", (const char *const *) layout->order);
}

static void
add_height (gpointer key, gpointer height, gpointer builder)
{
  g_autofree char *number = g_strdup_printf ("%u", GPOINTER_TO_UINT (height));

  g_strv_builder_add_many (builder, key, number, NULL);
}

static void
write_lanes (GKeyFile *file, const StrataLaneChoices *lanes)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < STRATA_N_LANE_LISTS; i++)
    if (lanes->lists[i]->len > 0)
      g_key_file_set_string_list (file, LANES, lane_list_keys[i], (const char *const *) lanes->lists[i]->pdata,
                                  lanes->lists[i]->len);
  g_hash_table_foreach (lanes->heights, add_height, builder);

  g_auto (GStrv) heights = g_strv_builder_end (builder);

  write_list (file, LANES, "Heights", (const char *const *) heights);
  if (lanes->search != NULL)
    g_key_file_set_string (file, LANES, "Search", lanes->search);
  if (lanes->sort != NULL)
    g_key_file_set_string (file, LANES, "Sort", lanes->sort);
  if (lanes->fits_all)
    g_key_file_set_boolean (file, LANES, "FitAll", TRUE);
}

char *
strata_saved_view_to_text (const StrataViewSpec *spec, const char *path)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autofree char *directory = g_path_get_dirname (path);
  g_autoptr (GFile) folder = g_file_new_for_path (directory);

  g_key_file_set_integer (file, MAIN, "Version", VERSION);
  write_paths (file, "Paths", spec->paths, folder);
  write_paths (file, "Baselines", spec->baselines, folder);
  g_key_file_set_boolean (file, MAIN, "ArchiveOnly", spec->archive_only);
  g_key_file_set_string (file, MAIN, "Page", spec->page != NULL ? spec->page : "");
  if (spec->tab != NULL)
    g_key_file_set_string (file, MAIN, "Tab", spec->tab);
  write_list (file, MAIN, "Subject", (const char *const *) spec->subject);
  write_range (file, "From", "To", spec->filters->range);
  write_range (file, "VisibleFrom", "VisibleTo", spec->visible_time);
  for (guint i = 0; i < spec->filters->n_chips; i++)
    {
      const StrataChip *chip = &spec->filters->chips[i];
      g_autofree char *group = g_strdup_printf (CHIP_PREFIX "%u", i + 1);

      if (chip->label != NULL)
        g_key_file_set_string (file, group, "Label", chip->label);
      g_key_file_set_string (file, group, "Expression", chip->expression);
      g_key_file_set_boolean (file, group, "Exclude", chip->exclude);
    }
  for (guint i = 0; i < STRATA_N_SETTINGS; i++)
    if (!strata_setting_infos[i].needs_consent)
      write_list (file, SETTINGS, strata_setting_infos[i].id, strata_settings_get_values (spec->settings, i));
  g_hash_table_foreach (spec->layouts, write_layout, file);
  write_lanes (file, spec->lanes);
  return g_key_file_to_data (file, NULL, NULL);
}

/* Keeps the first error, so that callers need not check after each key. */
typedef struct
{
  GKeyFile *file;
  const char *group;
  GError *error;
} Reader;

/* Takes @names, and returns the one that is @wanted in any letter case, or NULL. */
static char *
find_name (GStrv names, const char *wanted)
{
  g_auto (GStrv) all = names;

  for (GStrv name = all; name != NULL && *name != NULL; name++)
    if (g_ascii_strcasecmp (*name, wanted) == 0)
      return g_strdup (*name);
  return NULL;
}

/* Returns @key as the file spells it. Returns NULL if it is absent, or after an error. */
static char *
find_key (const Reader *reader, const char *key)
{
  return reader->error == NULL ? find_name (g_key_file_get_keys (reader->file, reader->group, NULL, NULL), key) : NULL;
}

static GStrv
read_list (Reader *reader, const char *wanted)
{
  g_autofree char *key = find_key (reader, wanted);
  GStrv values =
      key != NULL ? g_key_file_get_string_list (reader->file, reader->group, key, NULL, &reader->error) : NULL;

  return values != NULL ? values : g_new0 (char *, 1);
}

static char *
read_text (Reader *reader, const char *wanted)
{
  g_autofree char *key = find_key (reader, wanted);

  return key != NULL ? g_key_file_get_string (reader->file, reader->group, key, &reader->error) : NULL;
}

/* Returns the index of the key's value among @choices; 0 if it has none. */
static guint
read_choice (Reader *reader, const char *key, const char *const *choices)
{
  g_autofree char *text = read_text (reader, key);

  for (guint i = 0; text != NULL && choices[i] != NULL; i++)
    if (g_ascii_strcasecmp (text, choices[i]) == 0)
      return i;
  if (text != NULL)
    {
      g_autofree char *allowed = g_strjoinv (", ", (GStrv) choices);

      g_set_error (&reader->error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("“%s” takes one of %s, not “%s”."), key,
                   allowed, text);
    }
  return 0;
}

static gboolean
read_switch (Reader *reader, const char *key)
{
  return read_choice (reader, key, (const char *const[]){ "false", "true", "0", "1", NULL }) % 2 == 1;
}

static gint64
read_number (Reader *reader, const char *wanted, gint64 otherwise)
{
  g_autofree char *key = find_key (reader, wanted);
  gint64 value = key != NULL ? g_key_file_get_int64 (reader->file, reader->group, key, &reader->error) : otherwise;

  return CLAMP (value, STRATA_ALL_TIME.start, STRATA_ALL_TIME.end);
}

static StrataRange
read_range (Reader *reader, const char *start_key, const char *end_key)
{
  gint64 start = read_number (reader, start_key, STRATA_ALL_TIME.start);

  return (StrataRange){ start, read_number (reader, end_key, STRATA_ALL_TIME.end) };
}

static void
read_paths (Reader *reader, const char *key, const char *folder, GStrv *paths)
{
  g_strfreev (*paths);
  *paths = read_list (reader, key);
  for (GStrv path = *paths; *path != NULL; path++)
    {
      g_autofree char *written = *path;
      g_autofree char *plain = g_uri_unescape_string (written, NULL);

      *path = g_canonicalize_filename (plain != NULL ? plain : written, folder);
    }
}

static void
read_main (Reader *reader, StrataViewSpec *spec, const char *folder)
{
  StrataRange visible = read_range (reader, "VisibleFrom", "VisibleTo");
  g_autofree char *page = read_text (reader, "Page");

  read_paths (reader, "Paths", folder, &spec->paths);
  read_paths (reader, "Baselines", folder, &spec->baselines);
  spec->archive_only = read_switch (reader, "ArchiveOnly");
  spec->page = page != NULL ? g_ascii_strdown (page, -1) : NULL;
  g_strfreev (spec->subject);
  spec->subject = read_list (reader, "Subject");
  spec->tab = read_text (reader, "Tab");
  spec->filters->range = read_range (reader, "From", "To");
  if (visible.start > STRATA_ALL_TIME.start && visible.start < visible.end)
    spec->visible_time = visible;
}

static void
read_chip (Reader *reader, StrataViewSpec *spec)
{
  g_autofree char *label = read_text (reader, "Label");
  g_autofree char *expression = read_text (reader, "Expression");
  StrataChip chip = { label, expression, read_switch (reader, "Exclude") };

  if (expression == NULL && reader->error == NULL)
    g_set_error (&reader->error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("“%s” has no Expression."), reader->group);
  if (expression == NULL)
    return;

  g_autoptr (StrataFilters) old = spec->filters;
  spec->filters = strata_filters_with_chip (old, G_MAXUINT, &chip);
}

static void
read_settings (Reader *reader, StrataViewSpec *spec)
{
  for (guint i = 0; i < STRATA_N_SETTINGS; i++)
    {
      g_auto (GStrv) values = read_list (reader, strata_setting_infos[i].id);

      if (values[0] != NULL && !strata_setting_infos[i].needs_consent)
        strata_view_spec_change_setting (spec, i, (const char *const *) values, &reader->error);
    }
}

static void
read_choices (Reader *reader, const char *const *keys, GHashTable *choices)
{
  for (int choice = 0; keys[choice] != NULL; choice++)
    {
      g_auto (GStrv) ids = read_list (reader, keys[choice]);

      for (GStrv id = ids; *id != NULL; id++)
        g_hash_table_insert (choices, g_strdup (*id), GINT_TO_POINTER (choice));
    }
}

static void
read_layout (Reader *reader, StrataTableLayout *layout)
{
  gint64 limit = read_number (reader, "Limit", 0);
  g_auto (GStrv) order = read_list (reader, "Order");

  strata_table_layout_reset (layout);
  read_choices (reader, shown_keys, layout->shown);
  read_choices (reader, numbers_keys, layout->column_numbers);
  layout->sort = read_text (reader, "Sort");
  layout->ascending = read_switch (reader, "Ascending");
  layout->limit = CLAMP (limit, 0, G_MAXINT);
  layout->numbers = read_choice (reader, "Numbers", numbers_ids);
  layout->metric = read_text (reader, "Metric");
  layout->order = order[0] != NULL ? g_steal_pointer (&order) : NULL;
}

static StrataLaneChoices *
read_lanes (Reader *reader)
{
  StrataLaneChoices *lanes = strata_lane_choices_new ();
  g_auto (GStrv) heights = read_list (reader, "Heights");

  for (guint i = 0; i < STRATA_N_LANE_LISTS; i++)
    {
      g_auto (GStrv) keys = read_list (reader, lane_list_keys[i]);

      for (GStrv key = keys; *key != NULL; key++)
        g_ptr_array_add (lanes->lists[i], g_strdup (*key));
    }
  for (GStrv pair = heights; pair[0] != NULL && pair[1] != NULL; pair += 2)
    strata_lane_choices_set_height (lanes, pair[0], g_ascii_strtoll (pair[1], NULL, 10));
  lanes->search = read_text (reader, "Search");
  lanes->sort = read_text (reader, "Sort");
  lanes->fits_all = read_switch (reader, "FitAll");
  return lanes;
}

static void
read_groups (Reader *reader, StrataViewSpec *spec, const char *folder)
{
  g_auto (GStrv) groups = g_key_file_get_groups (reader->file, NULL);

  read_main (reader, spec, folder);
  for (GStrv group = groups; *group != NULL; group++)
    {
      g_autofree char *lower = g_ascii_strdown (*group, -1);

      reader->group = *group;
      if (g_ascii_strncasecmp (*group, CHIP_PREFIX, strlen (CHIP_PREFIX)) == 0)
        read_chip (reader, spec);
      else if (g_ascii_strncasecmp (*group, LAYOUT_PREFIX, strlen (LAYOUT_PREFIX)) == 0)
        read_layout (reader, strata_view_spec_get_layout (spec, lower + strlen (LAYOUT_PREFIX)));
      else if (g_ascii_strcasecmp (*group, SETTINGS) == 0)
        read_settings (reader, spec);
      else if (g_ascii_strcasecmp (*group, LANES) == 0)
        {
          strata_lane_choices_free (spec->lanes);
          spec->lanes = read_lanes (reader);
        }
    }
}

/* Editors add a byte order mark, other line ends and spaces after a value, all of which GKeyFile would keep. */
static char *
normalize_lines (GBytes *bytes, GError **error)
{
  const char *text = g_bytes_get_size (bytes) > 0 ? g_bytes_get_data (bytes, NULL) : "";

  if (strlen (text) != g_bytes_get_size (bytes))
    {
      g_set_error_literal (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("it is not UTF-8 text."));
      return NULL;
    }

  g_auto (GStrv) lines = g_strsplit_set (text + strata_text_measure_bom (text), "\r\n", -1);
  for (GStrv line = lines; *line != NULL; line++)
    g_strchomp (*line);
  return g_strjoinv ("\n", lines);
}

StrataViewSpec *
strata_saved_view_load (const char *path, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (StrataViewSpec) spec = strata_view_spec_new ((const char *[]){ NULL });
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *folder = g_path_get_dirname (absolute);
  Reader reader = { file, MAIN };
  g_autoptr (GBytes) bytes = strata_input_load (path, MOST_BYTES, &reader.error);
  g_autofree char *text = bytes != NULL ? normalize_lines (bytes, &reader.error) : NULL;

  if (text != NULL)
    g_key_file_load_from_data (file, text, (gsize) -1, G_KEY_FILE_NONE, &reader.error);

  g_autofree char *main_group = find_name (g_key_file_get_groups (file, NULL), MAIN);
  reader.group = main_group != NULL ? main_group : MAIN;

  gint64 version = read_number (&reader, "Version", 0);
  if (version >= 1 && version <= VERSION)
    read_groups (&reader, spec, folder);
  if (version == 1)
    strata_saved_view_upgrade (spec);

  g_autoptr (GError) cause = reader.error;
  if (version > VERSION)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_VERSION,
                 _ ("“%s” was saved by a newer Strata. This one reads views up to version %u."), name, VERSION);
  else if (cause != NULL || spec->paths[0] == NULL)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT, _ ("Cannot read the saved view “%s”: %s"), name,
                 cause != NULL ? cause->message : _ ("it has no version or names no recording."));
  else
    return g_steal_pointer (&spec);
  return NULL;
}
