/* Sums I/O by file name and by descriptor. */
#include "analysis/grouping/grouping.h"
#include "analysis/query/record-filters.h"
#include "analysis/views/list.h"
#include "profile/labels.h"

#include <glib/gi18n-lib.h>

#define IO_FLAGS (STRATA_TOTALS_SHOW_ALL | STRATA_TOTALS_UNMEASURED)

static char *
dup_file_name (const StrataTable *table, gint64 file)
{
  return g_strdup (strata_profile_get_file (strata_table_get_profile (table), file)->name);
}

static char *
dup_file_label (const StrataTable *table, gint64 file)
{
  return g_strdup (strata_file_get_label (strata_profile_get_file (strata_table_get_profile (table), file)));
}

static char *
dup_file_identity (const StrataTable *table, gint64 file)
{
  return strata_file_dup_identity (strata_profile_get_file (strata_table_get_profile (table), file));
}

static char *
dup_file_filter (const StrataTable *table, gint64 file)
{
  return strata_file_dup_filter (strata_table_get_profile (table), file);
}

static void
get_files (StrataBatch *batch, gint64 *keys, gpointer profile)
{
  const gint64 *descriptors = strata_batch_get_field (batch, STRATA_FIELD_DESCRIPTOR);

  for (guint i = 0, n = batch->n_events; i < n; i++)
    keys[i] = strata_profile_get_descriptor (profile, descriptors[i])->file;
}

static StrataTable *
compute_files (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind file_rows = { STRATA_SUBJECT_FILE, dup_file_name, dup_file_filter, dup_file_identity,
                                           .dup_label = dup_file_label };
  StrataProfile *profile = strata_query_get_profile (request->query);
  StrataGrouping grouping = { STRATA_IO_KINDS, STRATA_FIELD_DESCRIPTOR, get_files, profile, profile->files->len };

  return strata_group_events (request, &grouping, &file_rows, IO_FLAGS, error);
}

const StrataView strata_files_view = { "files", N_ ("Files"), STRATA_SECTION_IO, STRATA_IO_KINDS, compute_files };

static const StrataDescriptor *
get_descriptor (const StrataTable *table, gint64 key)
{
  return strata_profile_get_descriptor (strata_table_get_profile (table), key);
}

static char *
dup_descriptor_identity (const StrataTable *table, gint64 key)
{
  return dup_file_identity (table, get_descriptor (table, key)->file);
}

static char *
describe_descriptor (const StrataDescriptor *descriptor, const char *file)
{
  if (descriptor->fd < 0)
    return g_strdup_printf (_ ("%s (no fd, #%u)"), file, descriptor->number);
  return g_strdup_printf (_ ("%s (fd %d, #%u)"), file, descriptor->fd, descriptor->number);
}

static char *
dup_descriptor_name (const StrataTable *table, gint64 key)
{
  g_autofree char *file = dup_file_name (table, get_descriptor (table, key)->file);

  return describe_descriptor (get_descriptor (table, key), file);
}

static char *
dup_descriptor_label (const StrataTable *table, gint64 key)
{
  g_autofree char *file = dup_file_label (table, get_descriptor (table, key)->file);

  return describe_descriptor (get_descriptor (table, key), file);
}

static char *
dup_descriptor_filter (const StrataTable *table, gint64 key)
{
  return g_strdup_printf ("DESCRIPTOR == %u", (guint) key);
}

static guint32
get_descriptor_process (const StrataTable *table, gint64 key)
{
  return get_descriptor (table, key)->process;
}

static void
add_descriptor_columns (StrataTable *table)
{
  const StrataColumnFlags flags = STRATA_COLUMN_ATTRIBUTE | STRATA_COLUMN_HIDDEN;
  StrataColumn *fd = strata_table_add_column (table, "fd", _ ("Descriptor"), STRATA_UNIT_NUMBER, flags);
  StrataColumn *opened = strata_table_add_column (table, "opened", _ ("Opened"), STRATA_UNIT_TIME, flags);
  StrataColumn *closed = strata_table_add_column (table, "closed", _ ("Closed"), STRATA_UNIT_TIME, flags);

  for (guint row = 0; row < table->n_rows; row++)
    {
      const StrataDescriptor *descriptor = get_descriptor (table, table->keys[row]);

      fd->values[row] = descriptor->fd >= 0 ? descriptor->fd : STRATA_NOT_RECORDED;
      opened->values[row] = descriptor->opened;
      closed->values[row] = descriptor->closed;
    }
  strata_table_add_process (table, get_descriptor_process);
}

static StrataTable *
compute_descriptors (const StrataViewRequest *request, GError **error)
{
  static const StrataRowKind descriptor_rows = { STRATA_SUBJECT_DESCRIPTOR, dup_descriptor_name, dup_descriptor_filter,
                                                 dup_descriptor_identity, .dup_label = dup_descriptor_label };
  StrataGrouping grouping = { STRATA_IO_KINDS, STRATA_FIELD_DESCRIPTOR,
                              .n_keys = strata_query_get_profile (request->query)->descriptors->len };
  StrataTable *table = strata_group_events (request, &grouping, &descriptor_rows, IO_FLAGS, error);

  if (table != NULL)
    add_descriptor_columns (table);
  return table;
}

const StrataView strata_descriptors_view = { "descriptors", N_ ("Descriptors"), STRATA_SECTION_IO, STRATA_IO_KINDS,
                                             compute_descriptors };
