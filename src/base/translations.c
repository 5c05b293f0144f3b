#include "base/translations.h"

#include "config.h"

#include <glib.h>
#include <libintl.h>
#include <locale.h>

void
strata_translations_init (void)
{
  static const char *const relative_folders[] = { "../../../po", "../../share/locale" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, STRATA_LOCALEDIR);
  for (guint i = 0; program != NULL && i < G_N_ELEMENTS (relative_folders); i++)
    {
      g_autofree char *folder = g_canonicalize_filename (relative_folders[i], program);

      if (g_file_test (folder, G_FILE_TEST_IS_DIR))
        bindtextdomain (GETTEXT_PACKAGE, folder);
    }
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
