#include "output/profile-export.h"

#include "analysis/grouping/grouping.h"
#include "output/save.h"

gboolean
strata_export_format_has_data (const StrataExportFormat *self, const StrataProfile *profile)
{
  return !self->needs_times || strata_profile_has_field (profile, STRATA_ALL_KINDS, STRATA_FIELD_TIME);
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

  /* Every format names stacks. Their symbols are read here, where that can be cancelled. */
  return strata_query_load_paths (strata_profile_export_get_query (saving->request), saving->request->cancellable,
                                  error)
             != NULL
         && saving->format->write (saving->request, stream, error);
}

gboolean
strata_profile_export_save (const StrataProfileExport *self, const StrataExportFormat *format, const char *path,
                            GError **error)
{
  g_autoptr (StrataInputs) inputs = strata_inputs_new (self->queries, self->n_queries);

  return strata_save (path, inputs, write_file, &(Saving){ self, format }, error);
}

GPtrArray *
strata_profile_export_list_warnings (const StrataProfileExport *self)
{
  g_autoptr (StrataTable) everything = strata_table_new (strata_profile_export_get_query (self), NULL, 0);

  everything->kinds = STRATA_ALL_KINDS;
  return strata_table_list_warnings (everything);
}
