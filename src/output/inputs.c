#include "output/inputs.h"

#include "base/input.h"

#include <sys/stat.h>

StrataInputs *
strata_inputs_new (StrataQuery *const *queries, guint n_queries)
{
  StrataInputs *self = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < n_queries; i++)
    {
      const StrataProfile *profile = strata_query_get_profile (queries[i]);

      for (guint j = 0; j < profile->inputs->len; j++)
        g_ptr_array_add (self, g_strdup (profile->inputs->pdata[j]));
      for (guint j = 0; j < profile->objects->len; j++)
        if (strata_profile_get_object (profile, j)->path != NULL)
          g_ptr_array_add (self, g_strdup (strata_profile_get_object (profile, j)->path));
    }
  return self;
}

static gboolean
is_same (const char *path, const struct stat *wanted)
{
  struct stat status;

  return stat (path, &status) == 0 && status.st_dev == wanted->st_dev && status.st_ino == wanted->st_ino;
}

/* A hard link gives a file of a recording another name outside it, so this compares @file with every file in @input. */
static gboolean
contains_file (const char *input, const struct stat *file)
{
  g_autoptr (GPtrArray) pending = strata_input_list (input);

  while (pending->len > 0)
    {
      g_autofree char *name = g_ptr_array_steal_index (pending, pending->len - 1);
      g_autofree char *path = g_build_filename (input, name, NULL);

      if (is_same (path, file))
        return TRUE;

      g_autoptr (GPtrArray) children = g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? NULL : strata_input_list (path);
      for (guint i = 0; children != NULL && i < children->len; i++)
        g_ptr_array_add (pending, g_build_filename (name, children->pdata[i], NULL));
    }
  return is_same (input, file);
}

static const char *
find_enclosing (const StrataInputs *self, const char *path)
{
  g_autofree char *parent = g_path_get_dirname (path);
  g_autofree char *folder = realpath (parent, NULL);
  struct stat status;

  while (folder != NULL && *folder != '\0' && stat (folder, &status) == 0)
    {
      for (guint i = 0; i < self->len; i++)
        if (is_same (self->pdata[i], &status))
          return self->pdata[i];
      *strrchr (folder, '/') = '\0';
    }
  return NULL;
}

const char *
strata_inputs_find (const StrataInputs *self, const char *path)
{
  struct stat status;

  /* A terminal can be read and written at once. */
  if (stat (path, &status) == 0 && S_ISREG (status.st_mode))
    for (guint i = 0; i < self->len; i++)
      if (contains_file (self->pdata[i], &status))
        return self->pdata[i];
  return find_enclosing (self, path);
}
