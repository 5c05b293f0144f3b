#include "readers/hpctoolkit/v2-files.h"

#include "readers/hpctoolkit/numbered-threads.h"

#include <glib/gi18n-lib.h>

#define METRICS_HEADER_SIZE 32
#define MERGE_MARKER G_GUINT64_CONSTANT (0xffffffffdeadf00d)

enum
{
  TRACE_HAS_METRIC_ID = 1 << 0,
  TRACE_HAS_SHORT_TIMES = 1 << 1,
};

typedef struct
{
  HpcDatabase *database;
  StrataInterner thread_ids; /* (rank and number, how many before had the same) */
  HpcValueTable roots;
} Files;

/* A file of one thread, by itself or within a merged one. */
typedef struct
{
  HpcFile *file;
  guint64 start;
  guint64 size;
  guint32 rank;
  guint32 number;
} Part;

typedef struct
{
  StrataKind kind;
  const char *suffix;
  const char *merged_suffix;
  gboolean (*read) (Files *self, const Part *part, GError **error);
} PartKind;

/* Without MPI, several processes all have rank 0. Their files pair up in the order of their names. */
static HpcThread *
ensure_thread (Files *self, const Part *part, StrataKind kind)
{
  for (guint64 repeat = 0;; repeat++)
    {
      guint32 id = strata_interner_add (&self->thread_ids, (guint64) part->rank << 32 | part->number, repeat);

      if (id == self->database->threads->len)
        {
          HpcThread added = hpc_numbered_thread (self->database, part->rank, part->number);

          g_array_append_val (self->database->threads, added);
        }

      HpcThread *thread = hpc_database_get_thread (self->database, id);
      if ((kind == STRATA_KIND_TRACE ? thread->trace.path : thread->values.path) == NULL)
        return thread;
    }
}

/* Reads the first @n_nodes rows. The row of node N is number N - 1. */
static gboolean
read_rows (HpcDatabase *database, HpcFile *file, const HpcThread *thread, guint64 n_nodes, HpcValueTable *value_table)
{
  guint64 n_columns = thread->index.count;

  for (guint64 node = 0; node < n_nodes; node++)
    {
      const guint8 *row = hpc_file_peek (file, thread->values.offset + 8 * node * n_columns, 8 * n_columns);

      if (row == NULL)
        return FALSE;
      for (guint64 i = 0; i < n_columns; i++)
        {
          const HpcColumn *column = hpc_be64 (row + 8 * i) != 0 ? hpc_columns_find (database->thread_columns, i) : NULL;
          guint32 context = column != NULL ? hpc_database_find_context (database, node + 1) : STRATA_NONE;

          if (context != STRATA_NONE)
            hpc_database_add_value (database, value_table, context, column, hpc_be_double (row + 8 * i));
        }
    }
  return TRUE;
}

static gboolean
read_values (HpcDatabase *database, const HpcThread *thread, HpcValueTable *value_table, GError **error)
{
  g_autoptr (HpcFile) file = hpc_file_open (thread->values.path, error);

  return file != NULL
         && (read_rows (database, file, thread, thread->values.count / thread->index.count, value_table)
             || hpc_fail_cut (file->path, error));
}

static gboolean
read_metrics_part (Files *self, const Part *part, GError **error)
{
  HpcFile *file = part->file;
  const guint8 *header = hpc_file_peek (file, part->start, METRICS_HEADER_SIZE);

  if (header == NULL || part->size < METRICS_HEADER_SIZE)
    return hpc_fail_cut (file->path, error);
  if (memcmp (header, "HPCPROF-metricdb__", 18) != 0 || header[23] != 'b')
    return hpc_fail_damaged (file->path, _ ("it does not start as a file of this name does"), error);

  guint64 n_columns = hpc_be32 (header + 28), n_values = hpc_be32 (header + 24) * n_columns;
  if (n_values > (part->size - METRICS_HEADER_SIZE) / 8)
    return hpc_fail_cut (file->path, error);
  if (n_values * 8 != part->size - METRICS_HEADER_SIZE || n_columns > G_MAXUINT16)
    return hpc_fail_damaged (file->path, _ ("its length does not match its header"), error);

  HpcThread *thread = ensure_thread (self, part, STRATA_KIND_VALUE);
  thread->values = (HpcExtent){ strata_profile_intern_path (self->database->profile, file->path),
                                part->start + METRICS_HEADER_SIZE, n_values };
  thread->index.count = n_columns;
  self->database->read_values = read_values;
  return read_rows (self->database, file, thread, MIN (n_values, 1), &self->roots) || hpc_fail_cut (file->path, error);
}

static gboolean
read_trace_part (Files *self, const Part *part, GError **error)
{
  HpcFile *file = part->file;
  guint header_size = hpc_file_has_text (file, part->start + 18, "01.00") ? 24 : 32;
  const guint8 *header = hpc_file_peek (file, part->start, header_size);

  if (header == NULL || part->size < header_size)
    return hpc_fail_cut (file->path, error);
  if (memcmp (header, "HPCRUN-trace______", 18) != 0 || header[23] != 'b')
    return hpc_fail_damaged (file->path, _ ("it does not start as a file of this name does"), error);

  guint64 flags = header_size > 24 ? hpc_be64 (header + 24) : 0, size = part->size - header_size;
  HpcThread *thread = ensure_thread (self, part, STRATA_KIND_TRACE);
  thread->trace_stride += flags & TRACE_HAS_METRIC_ID ? 4 : 0;
  thread->time_mask >>= flags & TRACE_HAS_SHORT_TIMES ? 10 : 0;
  thread->trace = (HpcExtent){ strata_profile_intern_path (self->database->profile, file->path),
                               part->start + header_size, size / thread->trace_stride };
  return size % thread->trace_stride == 0 || hpc_fail_cut (file->path, error);
}

static gboolean
read_merged (Files *self, const PartKind *kind, HpcFile *file, GError **error)
{
  const guint8 *marker = hpc_file_peek (file, file->size - 8, 8);
  gboolean whole = marker != NULL && hpc_be64 (marker) == MERGE_MARKER;
  const guint8 *header = hpc_file_peek (file, 0, 8);
  guint64 n_parts = header != NULL ? hpc_be32 (header + 4) : 0, end = whole ? file->size - 8 : file->size;

  for (guint64 i = 0; i < n_parts; i++)
    {
      const guint8 *entry = hpc_file_peek (file, 8 + 16 * i, i + 1 < n_parts ? 32 : 16);

      if (entry == NULL)
        return hpc_fail_cut (file->path, error);

      guint64 start = hpc_be64 (entry + 8), next = i + 1 < n_parts ? hpc_be64 (entry + 24) : end;
      Part part = { file, start, MIN (next, end) - start, hpc_be32 (entry), hpc_be32 (entry + 4) };
      if (start > MIN (next, end))
        return whole ? hpc_fail_damaged (file->path, _ ("it points beyond its own end"), error)
                     : hpc_fail_cut (file->path, error);
      if (!kind->read (self, &part, whole ? error : NULL))
        return !whole && hpc_fail_cut (file->path, error);
    }
  return whole || hpc_fail_cut (file->path, error);
}

/* A name ends in -RANK-THREAD-HOST-PID-GENERATION, but the oldest have no generation. */
static gboolean
read_loose (Files *self, const PartKind *kind, HpcFile *file, GError **error)
{
  g_autoptr (GRegex) pattern =
      g_regex_new ("-(\\d{1,9})-(\\d{1,9})-[[:xdigit:]]{6,}-\\d+(-\\d+)?\\.[a-z-]+$", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (pattern, file->path, 0, &match))
    return hpc_fail_damaged (file->path, _ ("its name does not tell its rank and thread"), error);

  g_autofree char *rank = g_match_info_fetch (match, 1), *number = g_match_info_fetch (match, 2);
  Part part = { file, 0, file->size, g_ascii_strtoull (rank, NULL, 10), g_ascii_strtoull (number, NULL, 10) };
  return kind->read (self, &part, error);
}

static void
read_file (Files *self, const PartKind *kind, const char *name, gboolean merged)
{
  GError *error = NULL;
  g_autoptr (HpcFile) file = hpc_file_open (hpc_database_get_path (self->database, name), &error);

  if (file != NULL)
    file->readahead = 256;
  if (file == NULL || !(merged ? read_merged : read_loose) (self, kind, file, &error))
    hpc_database_report_damage (self->database, kind->kind, error);
}

/* Both forms are there if a merge was interrupted, and then the loose files are the complete ones. */
static void
read_kind (Files *self, const PartKind *kind, GList *names)
{
  gboolean has_loose = FALSE;

  for (GList *name = names; name != NULL; name = name->next)
    if (g_str_has_suffix (name->data, kind->suffix))
      {
        has_loose = TRUE;
        read_file (self, kind, name->data, FALSE);
      }
  for (GList *name = names; name != NULL && !has_loose; name = name->next)
    if (g_str_has_prefix (name->data, "experiment") && g_str_has_suffix (name->data, kind->merged_suffix))
      {
        read_file (self, kind, name->data, TRUE);
        break;
      }
}

void
hpc_read_v2_files (HpcDatabase *database)
{
  static const PartKind metrics = { STRATA_KIND_VALUE, ".metric-db", ".mdb", read_metrics_part };
  static const PartKind traces = { STRATA_KIND_TRACE, ".hpctrace", ".mt", read_trace_part };
  g_autoptr (GDir) dir = g_dir_open (database->directory, 0, NULL);
  Files self = { database };
  GList *names = NULL;
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    if (*name != '.')
      names = g_list_prepend (names, g_strdup (name));
  names = g_list_sort (names, (GCompareFunc) strcmp);

  if (g_hash_table_size (database->thread_columns) > 0)
    read_kind (&self, &metrics, names);
  read_kind (&self, &traces, names);
  if (database->read_values != NULL)
    hpc_check_thread_totals (database, &self.roots);
  hpc_drop_lone_rank (database);

  g_list_free_full (names, g_free);
  strata_interner_clear (&self.thread_ids);
  hpc_value_table_clear (&self.roots);
}
