#include "output/profile-export.h"

#include "analysis/grouping/grouping.h"
#include "output/save.h"

#include <glib/gi18n-lib.h>

gboolean
strata_export_format_has_data (const StrataExportFormat *self, const StrataProfile *profile)
{
  return (!self->needs_times || strata_profile_has_field (profile, STRATA_ALL_KINDS, STRATA_FIELD_TIME))
         && (self->check == NULL || self->check (profile, NULL));
}

typedef struct
{
  const StrataProfileExport *request;
  const StrataExportFormat *format;
} Saving;

static gboolean
write_file (FILE *stream, gpointer data, GError **error)
{
  const Saving *saving = data;

  /* Every such format names stacks. Their symbols are read here, where that can be cancelled. */
  return strata_query_load_paths (strata_profile_export_get_query (saving->request), saving->request->cancellable,
                                  error)
             != NULL
         && saving->format->write (saving->request, stream, error);
}

static gboolean
write_folder (StrataPendingFolder *folder, gpointer data, GError **error)
{
  const Saving *saving = data;

  return saving->format->write_folder (saving->request, folder, error);
}

static gboolean
save_folder (Saving *saving, const char *path, StrataInputs *inputs, GError **error)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *suffix = g_strconcat (".", saving->format->extension, NULL);

  if (g_str_has_suffix (name, suffix))
    return strata_save_folder (path, inputs, write_folder, saving, error);
  g_set_error (error, STRATA_ERROR, STRATA_ERROR_USAGE, _ ("This export is a folder whose name must end in “%s”."),
               suffix);
  return FALSE;
}

gboolean
strata_profile_export_save (const StrataProfileExport *self, const StrataExportFormat *format, const char *path,
                            GError **error)
{
  g_autoptr (StrataInputs) inputs = strata_inputs_new (self->queries, self->n_queries);
  Saving saving = { self, format };

  if (format->check != NULL
      && !format->check (strata_query_get_profile (strata_profile_export_get_query (self)), error))
    return FALSE;
  return format->write_folder != NULL ? save_folder (&saving, path, inputs, error)
                                      : strata_save (path, inputs, write_file, &saving, error);
}

GPtrArray *
strata_profile_export_list_warnings (const StrataProfileExport *self)
{
  g_autoptr (StrataTable) everything = strata_table_new (strata_profile_export_get_query (self), NULL, 0);

  everything->kinds = STRATA_ALL_KINDS;
  return strata_table_list_warnings (everything);
}
