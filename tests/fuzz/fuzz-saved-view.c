/* A saved view is refused, or else saving it again gives a file that loads. No recording that it names is opened. */
#include "model/saved-view.h"
#include "target.h"

#include <glib/gstdio.h>

static StrataViewSpec *
load (const char *path, const char *text, gssize size, GError **error)
{
  /* GLib 2.74 does not truncate a file that it writes in place. */
  g_remove (path);
  g_assert_true (g_file_set_contents_full (path, text, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return strata_saved_view_load (path, error);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autofree char *folder = g_dir_make_tmp ("strata-fuzz-XXXXXX", NULL);
  g_autofree char *path = g_build_filename (folder, "input" STRATA_SAVED_VIEW_SUFFIX, NULL);
  g_autoptr (GError) error = NULL;
  StrataViewSpec *spec = load (path, (const char *) data, (gssize) size, &error);

  g_assert_true ((spec == NULL) == (error != NULL));
  if (spec != NULL)
    {
      g_autofree char *text = strata_saved_view_to_text (spec, path);
      StrataViewSpec *again = load (path, text, -1, &error);

      g_assert_no_error (error);
      strata_view_spec_free (again);
      strata_view_spec_free (spec);
    }
  g_remove (path);
  g_rmdir (folder);
  return 0;
}
