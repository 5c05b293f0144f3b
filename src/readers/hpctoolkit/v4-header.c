#include "readers/hpctoolkit/v4-header.h"

#include <glib/gi18n-lib.h>

#define HEADER_SIZE 32
#define MAJOR_VERSION 4

HpcFile *
hpc_open_v4 (HpcDatabase *database, const char *name, const char *tag, GError **error)
{
  g_autoptr (HpcFile) file = hpc_file_open (hpc_database_get_path (database, name), error);

  if (file == NULL)
    return NULL;

  gboolean tagged = hpc_file_has_text (file, 0, "HPCTOOLKIT") && hpc_file_has_text (file, 10, tag);
  gboolean interim = hpc_file_has_text (file, 0, "HPCPROF-");
  const guint8 *header = hpc_file_peek (file, 0, HEADER_SIZE);

  if (header == NULL)
    hpc_fail_cut (file->path, error);
  else if (interim)
    hpc_fail_development_format ("2021–22", error);
  else if (!tagged)
    hpc_fail_damaged (file->path, _ ("it does not start as a file of this name does"), error);
  else if (header[14] != MAJOR_VERSION)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_VERSION,
                 _ ("%s has format version %u, but Strata reads version %u. Open it with a newer Strata."), name,
                 header[14], MAJOR_VERSION);
  else
    return g_steal_pointer (&file);
  return NULL;
}

gboolean
hpc_check_footer (HpcFile *file, const char *footer, GError **error)
{
  return hpc_file_has_text (file, file->size - strlen (footer), footer) || hpc_fail_cut (file->path, error);
}
