#include "readers/hpctoolkit/v3-files.h"

#include "readers/hpctoolkit/numbered-threads.h"
#include "readers/hpctoolkit/v3-plot.h"

#include <glib/gi18n-lib.h>

#define ENTRY_SIZE 8
#define TRACE_ROW_SIZE 24

static gboolean
read_entries (HpcDatabase *database, HpcFile *file, const HpcV3Header *header, guint32 context, HpcRegion region)
{
  guint32 previous = 0;

  for (guint64 done = 0; done < region.size; done += ENTRY_SIZE)
    {
      const guint8 *entry = hpc_file_peek (file, region.start + done, ENTRY_SIZE);

      if (entry == NULL || hpc_be32 (entry) >= header->n_metrics || (done > 0 && hpc_be32 (entry) <= previous))
        return FALSE;
      previous = hpc_be32 (entry);

      const HpcColumn *column = hpc_columns_find (database->summary_columns, previous);
      if (column != NULL)
        hpc_database_add_summary_value (database, context, column, hpc_be_float (entry + 4));
    }
  return TRUE;
}

static gboolean
read_summary (HpcDatabase *database, const HpcExperiment *experiment, GCancellable *cancellable, GError **error)
{
  HpcV3Header header = { 0 };
  g_autoptr (HpcFile) table = hpc_open_v3 (experiment, HPC_V3_SUMMARY, &header, error);
  g_autoptr (HpcFile) entries = table != NULL ? hpc_file_open (table->path, error) : NULL;

  if (entries == NULL)
    return FALSE;

  /* The table has an offset for each node, one for the end, and a word of padding. */
  gboolean sized = header.index.size % 8 == 0 && header.index.size >= 16 && header.index.size / 8 - 2 == header.n_nodes;
  const guint8 *end = sized ? hpc_file_peek (table, header.index.start + 8 * header.n_nodes, 8) : NULL;
  if (end == NULL || hpc_be64 (end) != header.data.size)
    return hpc_fail_damaged (table->path, _ ("its offset table does not match its header"), error);

  for (guint32 context = 0; context < database->contexts->len; context++)
    {
      guint64 id = database->context_ids.pairs[context].a;
      const guint8 *offsets = id < header.n_nodes ? hpc_file_peek (table, header.index.start + 8 * id, 16) : NULL;

      if (context % 4096 == 0 && g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (offsets == NULL)
        return hpc_fail_damaged (table->path, _ ("it has fewer nodes than experiment.xml"), error);

      guint64 first = hpc_be64 (offsets), next = hpc_be64 (offsets + 8);
      if (first > next || next > header.data.size || first % ENTRY_SIZE != 0 || next % ENTRY_SIZE != 0)
        return hpc_fail_damaged (table->path, _ ("its offset table is out of order"), error);
      if (!read_entries (database, entries, &header, context, (HpcRegion){ header.data.start + first, next - first }))
        return hpc_fail_damaged (table->path, _ ("a node’s metrics are unknown or out of order"), error);
    }
  return TRUE;
}

static gboolean
read_threads (HpcDatabase *database, const HpcExperiment *experiment, GError **error)
{
  HpcV3Header header = { 0 };
  g_autoptr (HpcFile) file = hpc_open_v3 (experiment, HPC_V3_THREADS, &header, error);

  if (file == NULL)
    return FALSE;

  gsize n_fields = hpc_be32 (header.rest);
  gboolean has_rank = hpc_file_has_text (file, header.index.start, "Process");
  if (n_fields < 1 || n_fields > 2 || header.n_threads > header.data.size / (4 * n_fields)
      || header.n_threads > 1 << 24)
    return hpc_fail_damaged (file->path, _ ("its length does not match its header"), error);

  for (guint64 i = 0; i < header.n_threads; i++)
    {
      const guint8 *row = hpc_file_peek (file, header.data.start + 4 * n_fields * i, 4 * n_fields);

      if (row == NULL)
        return hpc_fail_cut (file->path, error);

      HpcThread thread = hpc_numbered_thread (database, has_rank ? hpc_be32 (row) : 0,
                                              n_fields == 2 || !has_rank ? hpc_be32 (row + 4 * (n_fields - 1)) : 0);
      g_array_append_val (database->threads, thread);
    }
  hpc_drop_lone_rank (database);
  return TRUE;
}

static gboolean
read_traces (HpcDatabase *database, const HpcExperiment *experiment, GError **error)
{
  HpcV3Header header = { 0 };
  g_autoptr (HpcFile) file = hpc_open_v3 (experiment, HPC_V3_TRACE, &header, error);

  if (file == NULL)
    return FALSE;
  if (header.n_threads > header.index.size / TRACE_ROW_SIZE)
    return hpc_fail_damaged (file->path, _ ("its length does not match its header"), error);

  database->first_time = hpc_be64 (header.rest);
  database->last_time = hpc_be64 (header.rest + 8);
  database->ns_per_tick = 1000;
  for (guint64 i = 0; i < header.n_threads; i++)
    {
      const guint8 *row = hpc_file_peek (file, header.index.start + i * TRACE_ROW_SIZE, TRACE_ROW_SIZE);

      if (row == NULL || !hpc_file_holds (file, hpc_be64 (row), hpc_be64 (row + 8), 1)
          || hpc_be64 (row + 8) % HPC_TRACE_RECORD_SIZE != 0)
        return hpc_fail_damaged (file->path, _ ("it points beyond its own end"), error);
      if (hpc_be64 (row + 16) >= database->threads->len)
        return hpc_fail_damaged (file->path, _ ("a trace belongs to no thread"), error);
      hpc_database_get_thread (database, hpc_be64 (row + 16))->trace =
          (HpcExtent){ experiment->v3_paths[HPC_V3_TRACE], hpc_be64 (row), hpc_be64 (row + 8) / HPC_TRACE_RECORD_SIZE };
    }
  return TRUE;
}

gboolean
hpc_read_v3_files (HpcDatabase *database, const HpcExperiment *named, GCancellable *cancellable, GError **error)
{
  HpcExperiment experiment = *named;
  gboolean has_plot = named->v3_paths[HPC_V3_PLOT] != NULL, has_trace = named->v3_paths[HPC_V3_TRACE] != NULL;
  GError *damage = NULL;

  for (guint i = 0; i < HPC_N_V3_FILES; i++)
    if (experiment.v3_paths[i] == NULL)
      experiment.v3_paths[i] = hpc_database_get_path (database, hpc_get_usual_v3_name (i));
  if (!read_summary (database, &experiment, cancellable, error))
    return FALSE;

  if ((has_plot || has_trace) && !read_threads (database, &experiment, &damage))
    {
      hpc_database_report_damage (database, STRATA_KIND_VALUE, damage);
      return TRUE;
    }
  if (has_plot && !hpc_read_plot (database, &experiment, &damage))
    hpc_database_report_damage (database, STRATA_KIND_VALUE, g_steal_pointer (&damage));
  if (has_trace && !read_traces (database, &experiment, &damage))
    hpc_database_report_damage (database, STRATA_KIND_TRACE, damage);
  return TRUE;
}
