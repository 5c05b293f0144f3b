#include "app/data-files.h"

#include "config.h"

char *
strata_find_data_file (const char *name)
{
  static const char *const folders[] = { "../../share/strata", "../../../data" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);

  for (guint i = 0; program != NULL && i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *relative = g_build_filename (folders[i], name, NULL);
      g_autofree char *path = g_canonicalize_filename (relative, program);

      if (g_file_test (path, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&path);
    }
  return g_build_filename (STRATA_DATADIR, "strata", name, NULL);
}

char *
strata_find_example (void)
{
  return strata_find_data_file ("example.er.tar.zst");
}
