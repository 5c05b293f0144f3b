/* The commands that change what later ones print. */
#include "analysis/filter/filter.h"
#include "base/text.h"
#include "cli/gprofng-text/commands.h"
#include "symbols/remarks.h"

#include <glib/gi18n-lib.h>

static void
fail_value (TextSession *session, const TextCommand *command, const char *value)
{
  text_fail (session, _ ("“%s” does not fit “%s %s”."), value, command->name, command->usage);
}

void
text_set_filter (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autofree char *text = g_strchomp (strata_text_from_bytes (arguments[0]));
  g_autoptr (StrataFilter) filter =
      strata_filter_new (text_session_get_profile (session), text, session->settings, NULL, &session->error);
  g_autofree char *caution = NULL;

  if (filter == NULL)
    return;
  if (strata_filter_check (text, session->settings, NULL, &caution, NULL) && caution != NULL)
    text_warn (session, "%s", caution);
  text_print_line (session, "current filter setting: \"%s\"", *text != '\0' ? text : "1");
  g_free (session->filter);
  session->filter = g_steal_pointer (&text);
  text_session_invalidate (session);
}

void
text_set_selection (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  char *expression = strata_filter_from_selector (command->text, arguments[0], &session->error);

  if (expression == NULL)
    return;
  g_free (session->selections[command->variant]);
  g_free (session->selection_lists[command->variant]);
  session->selections[command->variant] = expression;
  session->selection_lists[command->variant] = g_strdup (arguments[0]);
  text_session_invalidate (session);
  text_list_selection (session, command, arguments);
}

void
text_set_number (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  gboolean is_limit = command->variant == TEXT_NUMBER_LIMIT;
  guint64 number;
  G_STATIC_ASSERT (G_N_ELEMENTS (session->thresholds) == TEXT_NUMBER_LIMIT);

  if (g_ascii_string_to_unsigned (arguments[0], 10, 0, is_limit ? G_MAXUINT : 100, &number, NULL))
    *(is_limit ? &session->limit : &session->thresholds[command->variant]) = number;
  else
    fail_value (session, command, arguments[0]);
}

void
text_set_names (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_auto (GStrv) parts = g_strsplit (arguments[0], ":", 2);
  const char *suffix = parts[0] != NULL && parts[1] != NULL ? parts[1] : "nosoname";
  gboolean has_suffix = g_ascii_strcasecmp (suffix, "soname") == 0;

  if (!has_suffix && g_ascii_strcasecmp (suffix, "nosoname") != 0)
    fail_value (session, command, arguments[0]);
  else if (text_session_set (session, STRATA_SETTING_NAMES, TEXT_ONE (parts[0])))
    text_session_set (session, STRATA_SETTING_LIBRARY_SUFFIX, TEXT_ONE (has_suffix ? "on" : "off"));
}

void
text_set_mode (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  text_session_set (session, STRATA_SETTING_MODE, arguments);
}

void
text_set_compare (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  static const char *const names[] = { "off", "on", "delta", "ratio" };
  G_STATIC_ASSERT (G_N_ELEMENTS (names) == TEXT_COMPARE_RATIO + 1);

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_ascii_strcasecmp (arguments[0], names[i]) == 0)
      {
        session->compare = i;
        text_session_invalidate (session);
        return;
      }
  fail_value (session, command, arguments[0]);
}

void
text_set_print_mode (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  const char *mode = arguments[0];

  if (g_ascii_strcasecmp (mode, "text") == 0)
    session->print_mode = TEXT_PRINT_PLAIN;
  else if (g_ascii_strcasecmp (mode, "html") == 0)
    session->print_mode = TEXT_PRINT_HTML;
  else if (strlen (mode) == 1 && (g_ascii_isprint (*mode) || *mode == '\t'))
    session->print_mode = *mode;
  else
    fail_value (session, command, mode);
}

void
text_set_output (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  text_output_open (&session->output, arguments[0], command->variant != 0, session->inputs, &session->error);
}

static GPtrArray *
copy_list (const TextSession *session, StrataSetting setting)
{
  GPtrArray *list = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (const char *const *value = strata_settings_get_values (session->settings, setting); *value != NULL; value++)
    g_ptr_array_add (list, g_strdup (*value));
  return list;
}

static gboolean
set_list (TextSession *session, StrataSetting setting, const GPtrArray *list)
{
  return text_session_set (session, setting, (const char *const *) list->pdata);
}

void
text_set_search_path (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (GPtrArray) folders = copy_list (session, STRATA_SETTING_SOURCE_DIR);
  g_auto (GStrv) given = g_strsplit (arguments[0], ":", -1);

  if (!command->variant)
    g_ptr_array_set_size (folders, 0);
  /* $expts stands for the experiments' archives, which are always searched. */
  for (char **folder = given; *folder != NULL; folder++)
    if (**folder != '\0' && !g_str_equal (*folder, "$expts"))
      g_ptr_array_add (folders, g_strdup (*folder));
  if (!set_list (session, STRATA_SETTING_SOURCE_DIR, folders))
    return;
  text_print (session, "search path:\n");
  for (guint i = 0; i < folders->len; i++)
    text_print (session, "\t%s\n", (const char *) folders->pdata[i]);
}

void
text_set_path_map (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (GPtrArray) mappings = copy_list (session, STRATA_SETTING_PATH_MAP);

  g_ptr_array_add (mappings, g_strconcat (arguments[0], "=", arguments[1], NULL));
  if (!set_list (session, STRATA_SETTING_PATH_MAP, mappings))
    return;
  text_print (session, "Path mappings: from -> to\n");
  for (guint i = 0; i < mappings->len; i++)
    {
      g_auto (GStrv) ends = g_strsplit (mappings->pdata[i], "=", 2);

      text_print (session, "\t`%s' -> `%s'\n", ends[0], ends[1]);
    }
}

/* Maps gprofng's classes of compiler commentary to the classes of GCC's remarks. */
void
text_set_remarks (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  static const char *const classes[STRATA_N_REMARK_CLASSES] = {
    [STRATA_REMARK_VECTORIZED] = "loop", [STRATA_REMARK_NOT_VECTORIZED] = "loop", [STRATA_REMARK_LOOP] = "loop",
    [STRATA_REMARK_INLINED] = "inline",  [STRATA_REMARK_NOT_INLINED] = "inline",  [STRATA_REMARK_OTHER] = "basic",
  };
  g_autofree char *lower = g_ascii_strdown (arguments[0], -1);
  g_auto (GStrv) wanted = g_strsplit (lower, ":", -1);
  const char *hidden[STRATA_N_REMARK_CLASSES + 1] = { NULL };

  for (guint i = 0, n = 0; i < STRATA_N_REMARK_CLASSES; i++)
    if (!g_strv_contains ((const char *const *) wanted, "all")
        && !g_strv_contains ((const char *const *) wanted, classes[i]))
      hidden[n++] = strata_remark_classes[i].id;
  text_session_set (session, STRATA_SETTING_HIDE_REMARKS, hidden);
}

/* Whether @names has the object's path, or its name with or without angle brackets. No names mean every object. */
static gboolean
is_named (const StrataObject *object, char **names)
{
  g_autofree char *bracketed = g_strconcat ("<", object->name, ">", NULL);
  const char *const forms[] = { "all", object->name, bracketed, object->recorded_path, NULL };

  for (char **name = names; *name != NULL; name++)
    if (g_strv_contains (forms, g_strstrip (*name)))
      return TRUE;
  return *names == NULL;
}

void
text_set_objects (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  const StrataProfile *profile = text_session_get_profile (session);
  g_auto (GStrv) names = g_strsplit (arguments[0] != NULL ? arguments[0] : "", ",", -1);
  g_autoptr (GPtrArray) hidden = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autoptr (GPtrArray) api_only = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  gboolean found = *names == NULL;

  for (guint i = 0; i < profile->objects->len; i++)
    {
      const StrataObject *object = strata_profile_get_object (profile, i);
      gboolean named = is_named (object, names);
      guint state =
          named                                                                                ? command->variant
          : command->variant == TEXT_OBJECTS_ONLY                                              ? TEXT_OBJECTS_HIDE
          : strata_settings_has (session->settings, STRATA_SETTING_HIDE_LIBRARY, object->name) ? TEXT_OBJECTS_HIDE
          : strata_settings_has (session->settings, STRATA_SETTING_API_LIBRARY, object->name)  ? TEXT_OBJECTS_API
                                                                                               : TEXT_OBJECTS_SHOW;

      if (state == TEXT_OBJECTS_HIDE || state == TEXT_OBJECTS_API)
        g_ptr_array_add (state == TEXT_OBJECTS_HIDE ? hidden : api_only, (gpointer) object->name);
      found |= named;
    }
  if (!found)
    text_warn (session, _ ("The recording has no object “%s”. “object_list” shows those that it has."), arguments[0]);
  else if (set_list (session, STRATA_SETTING_HIDE_LIBRARY, hidden)
           && set_list (session, STRATA_SETTING_API_LIBRARY, api_only))
    text_list_objects (session, command, arguments);
}

void
text_set_descendants (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  const char *value = arguments[0];
  const char *pattern = *value == '=' ? value + 1 : g_ascii_strcasecmp (value, "off") == 0 ? "(?!)" : NULL;
  GRegex *regex = pattern != NULL && g_utf8_validate (pattern, -1, NULL) ? g_regex_new (pattern, 0, 0, NULL) : NULL;

  if (regex == NULL && g_ascii_strcasecmp (value, "on") != 0)
    {
      fail_value (session, command, value);
      return;
    }
  g_clear_pointer (&session->descendants, g_regex_unref);
  session->descendants = regex;
  text_session_invalidate (session);
}

void
text_set_experiments (TextSession *session, const TextCommand *command, const char *const *arguments)
{
  g_autoptr (GPtrArray) before = session->paths;
  g_autofree char *given = g_canonicalize_filename (arguments[0], NULL);

  session->paths = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  for (guint i = 0; i < before->len && command->variant != TEXT_EXPERIMENTS_OPEN; i++)
    {
      g_autofree char *path = g_canonicalize_filename (before->pdata[i], NULL);

      if (command->variant == TEXT_EXPERIMENTS_ADD || !g_str_equal (path, given))
        g_ptr_array_add (session->paths, g_strdup (before->pdata[i]));
    }
  if (command->variant != TEXT_EXPERIMENTS_DROP)
    g_ptr_array_add (session->paths, g_strdup (arguments[0]));
  else if (session->paths->len == before->len)
    text_fail (session, _ ("“%s” is not open."), arguments[0]);

  if (session->error != NULL || !text_session_load (session))
    {
      g_ptr_array_unref (session->paths);
      session->paths = g_steal_pointer (&before);
    }
}
