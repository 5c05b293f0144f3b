#include "output/profile-export.h"

#include "analysis/grouping/grouping.h"
#include "output/save.h"

gboolean
strata_sharing_format_has_data (const StrataSharingFormat *self, const StrataProfile *profile)
{
  return !self->needs_times || strata_profile_has_field (profile, STRATA_ALL_KINDS, STRATA_FIELD_TIME);
}

typedef struct
{
  const StrataSharing *sharing;
  const StrataSharingFormat *format;
} Saving;

static gboolean
write_file (FILE *stream, gpointer data, GError **error)
{
  const Saving *saving = data;

  return saving->format->write (saving->sharing, stream, error);
}

gboolean
strata_sharing_save (const StrataSharing *self, const StrataSharingFormat *format, const char *path, GError **error)
{
  g_autoptr (StrataInputs) inputs = strata_inputs_new (self->queries, self->n_queries);

  return strata_save (path, inputs, write_file, &(Saving){ self, format }, error);
}

GPtrArray *
strata_sharing_list_warnings (const StrataSharing *self)
{
  static const StrataRowKind no_rows = { "none" };
  g_autoptr (StrataTable) everything = strata_table_new (strata_sharing_get_query (self), &no_rows, 0);

  everything->kinds = STRATA_ALL_KINDS;
  return strata_table_list_warnings (everything);
}
