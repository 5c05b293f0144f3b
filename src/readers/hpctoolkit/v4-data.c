#include "readers/hpctoolkit/v4-data.h"

#include "readers/hpctoolkit/v4-header.h"

#include <glib/gi18n-lib.h>

#define PROFILE_SIZE 44
#define INDEX_SIZE 12
#define VALUE_SIZE 10
#define IS_SUMMARY 1

typedef struct
{
  guint64 start;
  guint32 count;
  guint stride;
} Table;

/* Each file's first section starts with a table's position, length and stride. Returns that section. */
static const guint8 *
read_table (HpcFile *file, gsize section_size, guint least_stride, Table *table, GError **error)
{
  const guint8 *pointer = hpc_file_peek (file, 24, 8);
  const guint8 *section = pointer != NULL ? hpc_file_peek (file, hpc_le64 (pointer), section_size) : NULL;

  if (section != NULL)
    *table = (Table){ hpc_le64 (section), hpc_le32 (section + 8), section[12] };
  if (section == NULL || !hpc_file_holds (file, table->start, table->count, table->stride))
    hpc_fail_damaged (file->path, _ ("it points beyond its own end"), error);
  else if (table->count > 0 && table->stride < least_stride)
    hpc_fail_damaged (file->path, _ ("a table’s records are too short"), error);
  else
    return section;
  return NULL;
}

/* Reads one context's values. With @value_table they are a thread's, and without it they are the summary's. */
static gboolean
read_context_values (HpcDatabase *database, HpcFile *file, guint64 offset, guint64 count, guint32 context,
                     HpcValueTable *value_table)
{
  const guint8 *values = count <= G_MAXUINT16 + 1 ? hpc_file_peek (file, offset, count * VALUE_SIZE) : NULL;

  for (guint64 i = 0; values != NULL && i < count; i++)
    {
      const guint8 *value = values + i * VALUE_SIZE;
      const HpcColumn *column = hpc_columns_find (
          value_table != NULL ? database->thread_columns : database->summary_columns, hpc_le16 (value));

      if (i > 0 && hpc_le16 (value) <= hpc_le16 (value - VALUE_SIZE))
        return FALSE;
      if (column != NULL && value_table != NULL)
        hpc_database_add_value (database, value_table, context, column, hpc_le_double (value + 2));
      else if (column != NULL)
        hpc_database_add_summary_value (database, context, column, hpc_le_double (value + 2));
    }
  return values != NULL;
}

static gboolean
read_profile (HpcDatabase *database, const HpcThread *thread, HpcValueTable *value_table, GError **error)
{
  g_autoptr (HpcFile) index = hpc_file_open (thread->values.path, error);
  g_autoptr (HpcFile) values = index != NULL ? hpc_file_open (thread->values.path, error) : NULL;

  if (values == NULL)
    return FALSE;
  index->readahead = MIN (index->readahead, thread->index.count * INDEX_SIZE);
  values->readahead = MIN (values->readahead, thread->values.count * VALUE_SIZE);
  for (guint64 i = 0; i < thread->index.count; i++)
    {
      gboolean last = i + 1 == thread->index.count;
      const guint8 *entry =
          hpc_file_peek (index, thread->index.offset + i * INDEX_SIZE, last ? INDEX_SIZE : 2 * INDEX_SIZE);

      if (entry == NULL)
        return hpc_fail_cut (index->path, error);

      guint64 first = hpc_le64 (entry + 4), end = last ? thread->values.count : hpc_le64 (entry + INDEX_SIZE + 4);
      /* Contexts that are not in the tree are instructions, whose values their line includes. */
      guint32 context = hpc_database_find_context (database, hpc_le32 (entry));

      if (first > end || end > thread->values.count || (!last && hpc_le32 (entry + INDEX_SIZE) <= hpc_le32 (entry))
          || (context != STRATA_NONE
              && !read_context_values (database, values, thread->values.offset + first * VALUE_SIZE, end - first,
                                       context, value_table)))
        return hpc_fail_damaged (index->path, _ ("its values are out of order"), error);
    }
  return TRUE;
}

static void
add_identifier (HpcThread *thread, GString *label, const char *kind, guint32 id)
{
  static const struct
  {
    const char *kind, *title;
  } titles[] = { { "THREAD", N_ ("Thread") },
                 { "GPUDEVICE", N_ ("Device") },
                 { "GPUCONTEXT", N_ ("Context") },
                 { "GPUSTREAM", N_ ("Stream") } };

  if (g_str_equal (kind, "RANK"))
    thread->rank = id;
  else if (g_str_equal (kind, "NODE"))
    thread->node = id;
  else if (!g_str_equal (kind, "CORE"))
    {
      const char *title = kind;

      for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
        if (g_str_equal (kind, titles[i].kind))
          title = _ (titles[i].title);
      if (g_str_has_prefix (kind, "GPU") && !thread->is_gpu)
        {
          g_string_append_printf (label, " %s", _ ("GPU"));
          thread->is_gpu = TRUE;
        }
      g_string_append_printf (label, " %s %u", title, id);
      thread->order = thread->order << 21 | id;
      thread->number = id;
    }
}

static gboolean
read_identifiers (HpcDatabase *database, HpcFile *file, guint64 position, GPtrArray *kind_names, HpcThread *thread)
{
  const guint8 *header = hpc_file_peek (file, position, 2);
  gsize count = header != NULL ? hpc_le16 (header) : 0;
  const guint8 *tuple = header != NULL && count <= G_MAXUINT8 ? hpc_file_peek (file, position, 8 + 16 * count) : NULL;
  g_autoptr (GString) label = g_string_new (NULL);

  if (position == 0 || tuple == NULL)
    return FALSE;
  for (const guint8 *element = tuple + 8; element < tuple + 8 + 16 * count; element += 16)
    add_identifier (thread, label, *element < kind_names->len ? kind_names->pdata[*element] : "?",
                    hpc_le32 (element + 4));
  thread->label = strata_profile_intern (database->profile, label->len > 0 ? label->str + 1 : _ ("Thread"));
  return TRUE;
}

/* Sets @threads to the thread of each profile, or to STRATA_NONE for a summary. */
static gboolean
read_profiles (HpcDatabase *database, GPtrArray *kind_names, GArray *threads, GError **error)
{
  const char *path = hpc_database_get_path (database, "profile.db");
  g_autoptr (HpcFile) file = hpc_open_v4 (database, "profile.db", "prof", error);
  g_autoptr (HpcFile) tuples = file != NULL ? hpc_file_open (path, error) : NULL;
  Table table = { 0 };

  if (tuples == NULL || !hpc_check_footer (file, "_prof.db", error)
      || !read_table (file, 13, PROFILE_SIZE, &table, error))
    return FALSE;
  if (table.count == 0)
    return hpc_fail_damaged (path, _ ("it has no summary"), error);

  tuples->readahead = 4096;
  for (guint32 i = 0; i < table.count; i++)
    {
      const guint8 *record = hpc_file_peek (file, table.start + (guint64) i * table.stride, PROFILE_SIZE);

      if (record == NULL)
        return hpc_fail_cut (path, error);

      HpcThread thread = { -1,
                           -1,
                           .values = { path, hpc_le64 (record + 8), hpc_le64 (record) },
                           .index = { path, hpc_le64 (record + 24), hpc_le32 (record + 16) },
                           .trace_stride = HPC_TRACE_RECORD_SIZE,
                           .time_mask = G_MAXUINT64 };
      guint32 number = i == 0 || (hpc_le32 (record + 40) & IS_SUMMARY) ? STRATA_NONE : database->threads->len;

      if (!hpc_file_holds (file, thread.values.offset, thread.values.count, VALUE_SIZE)
          || !hpc_file_holds (file, thread.index.offset, thread.index.count, INDEX_SIZE)
          || (number != STRATA_NONE
              && !read_identifiers (database, tuples, hpc_le64 (record + 32), kind_names, &thread)))
        return hpc_fail_damaged (path, _ ("it points beyond its own end"), error);
      if (i == 0 && !read_profile (database, &thread, NULL, error))
        return FALSE;
      if (number != STRATA_NONE)
        g_array_append_val (database->threads, thread);
      g_array_append_val (threads, number);
    }
  database->read_values = read_profile;
  return TRUE;
}

static gboolean
check_cct (HpcDatabase *database, GError **error)
{
  g_autoptr (HpcFile) file = hpc_open_v4 (database, "cct.db", "ctxt", error);
  Table table = { 0 };

  return file != NULL && hpc_check_footer (file, "__ctx.db", error) && read_table (file, 13, 32, &table, error);
}

static gboolean
read_traces (HpcDatabase *database, const GArray *threads, GError **error)
{
  g_autoptr (HpcFile) file = hpc_open_v4 (database, "trace.db", "trce", error);
  g_autoptr (GError) cut = NULL;
  Table table = { 0 };

  if (file == NULL)
    return FALSE;

  /* A file that is cut still has whole traces before the cut. */
  gboolean whole = hpc_check_footer (file, "trace.db", &cut);
  const guint8 *section = read_table (file, 32, 24, &table, whole ? error : NULL);
  if (section == NULL)
    return whole ? FALSE : hpc_fail_cut (file->path, error);

  database->first_time = hpc_le64 (section + 16);
  database->last_time = hpc_le64 (section + 24);
  for (guint32 i = 0; i < table.count; i++)
    {
      const guint8 *header = hpc_file_peek (file, table.start + (guint64) i * table.stride, 24);

      if (header == NULL)
        return hpc_fail_cut (file->path, error);

      guint32 profile = hpc_le32 (header);
      guint64 start = hpc_le64 (header + 8), end = hpc_le64 (header + 16);
      if (profile >= threads->len || g_array_index (threads, guint32, profile) == STRATA_NONE)
        return hpc_fail_damaged (file->path, _ ("a trace belongs to no thread"), error);
      if (start > end || (end - start) % HPC_TRACE_RECORD_SIZE != 0 || (whole && start < end && end > file->size))
        return hpc_fail_damaged (file->path, _ ("it points beyond its own end"), error);
      hpc_database_get_thread (database, g_array_index (threads, guint32, profile))->trace =
          (HpcExtent){ hpc_database_get_path (database, "trace.db"), start,
                       (MIN (end, file->size) - MIN (start, file->size)) / HPC_TRACE_RECORD_SIZE };
    }
  return whole || hpc_fail_cut (file->path, error);
}

gboolean
hpc_read_v4_data (HpcDatabase *database, GPtrArray *kind_names, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GError) cct_damage = NULL;
  GError *trace_damage = NULL;

  if (!read_profiles (database, kind_names, threads, error)
      || g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (hpc_database_has_file (database, "cct.db") && !check_cct (database, &cct_damage))
    strata_warnings_add (database->profile->warnings, STRATA_SEVERITY_DAMAGE, STRATA_KIND_BIT (STRATA_KIND_VALUE),
                         "cct-damaged", _ ("The values of “%s” come from profile.db and are complete, but %s"),
                         database->name, cct_damage->message);
  if (hpc_database_has_file (database, "trace.db") && !read_traces (database, threads, &trace_damage))
    hpc_database_report_damage (database, STRATA_KIND_TRACE, trace_damage);
  return TRUE;
}
