#include "readers/group.h"

#include "base/input.h"
#include "base/text.h"

#include <string.h>

#define MAX_GROUP_BYTES (16 << 20)

static char *
find_in (const char *folder, const char *name)
{
  g_autofree char *path = g_path_is_absolute (name) ? g_strdup (name) : g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS) ? g_steal_pointer (&path) : NULL;
}

/* gprofng takes a line's first word, relative to the current folder. People more often mean the whole line, relative to
 * the group's own folder, so those are tried first. */
static char *
find_member (const char *folder, const char *line)
{
  g_autofree char *word = g_strndup (line, strcspn (line, " \t"));
  const char *candidates[][2] = { { folder, line }, { ".", line }, { folder, word }, { ".", word } };

  for (guint i = 0; i < G_N_ELEMENTS (candidates); i++)
    {
      char *path = find_in (candidates[i][0], candidates[i][1]);

      if (path != NULL)
        return path;
    }
  return g_strdup (line);
}

GPtrArray *
strata_group_read (const char *path)
{
  static const char heading[] = "#analyzer experiment group";
  g_autoptr (GBytes) bytes = strata_input_load (path, MAX_GROUP_BYTES, NULL);
  const char *text = bytes != NULL ? g_bytes_get_data (bytes, NULL) : NULL;

  if (text == NULL)
    return NULL;
  text += strata_text_measure_bom (text);
  text += strspn (text, " \t\r\n");
  if (g_ascii_strncasecmp (text, heading, strlen (heading)) != 0)
    return NULL;

  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);
  g_autofree char *folder = g_path_get_dirname (path);
  GPtrArray *members = g_ptr_array_new_with_free_func (g_free);
  for (char **line = lines; *line != NULL; line++)
    if (*g_strstrip (*line) != '\0' && **line != '#')
      g_ptr_array_add (members, find_member (folder, *line));
  return members;
}
