#include "readers/hpctoolkit/v4-meta.h"

#include "readers/hpctoolkit/v4-contexts.h"
#include "readers/hpctoolkit/v4-header.h"

#include <glib/gi18n-lib.h>

#define METRIC_SIZE 28
#define MOST_METRICS 16384

enum
{
  SCOPE_POINT = 1,
  SCOPE_EXECUTION = 2,
};

enum
{
  COMBINE_SUM,
  COMBINE_MIN,
  COMBINE_MAX,
};

/* Both an instance and a summary start with a pointer to their scope. */
static guint
get_scope_type (HpcMeta *self, const guint8 *record)
{
  return hpc_meta_at (self, hpc_le64 (record), 10)[8];
}

static HpcStatistic
get_statistic (HpcMeta *self, const guint8 *summary)
{
  static const char *const squares[] = { "$$^2", "$$*$$", "pow$$,2", NULL };
  const char *written = hpc_meta_get_string (self, summary + 8);
  g_autoptr (GString) formula = g_string_new (written);

  g_string_replace (formula, " ", "", 0);
  g_string_replace (formula, "(", "", 0);
  g_string_replace (formula, ")", "", 0);

  gboolean plain = g_str_equal (formula->str, "$$");
  switch (summary[16])
    {
    case COMBINE_SUM:
      if (g_strv_contains (squares, formula->str))
        return HPC_STATISTIC_SQUARES;
      return plain ? HPC_STATISTIC_SUM : g_str_equal (formula->str, "1") ? HPC_STATISTIC_COUNT : HPC_N_STATISTICS;
    case COMBINE_MIN:
      return plain ? HPC_STATISTIC_MIN : HPC_N_STATISTICS;
    case COMBINE_MAX:
      return plain ? HPC_STATISTIC_MAX : HPC_N_STATISTICS;
    default:
      return HPC_N_STATISTICS;
    }
}

static gboolean
has_sum (HpcMeta *self, HpcArray summaries, guint scope)
{
  for (guint64 i = 0; i < summaries.count; i++)
    {
      const guint8 *summary = hpc_meta_get_element (self, summaries, i);

      if (get_scope_type (self, summary) == scope && get_statistic (self, summary) == HPC_STATISTIC_SUM)
        return TRUE;
    }
  return FALSE;
}

static void
read_metric (HpcMeta *self, const guint8 *header, const guint8 *record)
{
  HpcDatabase *database = self->database;
  HpcArray instances =
      hpc_meta_check_array (self, (HpcArray){ hpc_le64 (record + 8), hpc_le16 (record + 24), header[13] }, 10);
  HpcArray summaries =
      hpc_meta_check_array (self, (HpcArray){ hpc_le64 (record + 16), hpc_le16 (record + 26), header[14] }, 20);
  const char *name = hpc_meta_get_string (self, record);
  /* The inclusive values are enough: a context's exclusive value is its inclusive one less those of its children. */
  guint scope = has_sum (self, summaries, SCOPE_EXECUTION) ? SCOPE_EXECUTION : SCOPE_POINT;

  if (name == NULL || !has_sum (self, summaries, scope))
    {
      strata_warnings_add (database->profile->warnings, STRATA_SEVERITY_NOTE, STRATA_KIND_BIT (STRATA_KIND_VALUE),
                           "metric-left-out", _ ("The metric “%s” is left out: “%s” has no sums of it."),
                           strata_profile_intern (database->profile, name != NULL ? name : ""), database->name);
      return;
    }

  guint32 metric = hpc_database_add_metric (database, name);
  hpc_database_get_metric (database, metric)->is_exclusive = scope == SCOPE_POINT;
  for (guint64 i = 0; i < instances.count; i++)
    {
      const guint8 *instance = hpc_meta_get_element (self, instances, i);

      if (get_scope_type (self, instance) == scope)
        hpc_columns_add (database->thread_columns, hpc_le16 (instance + 8),
                         (HpcColumn){ metric, HPC_STATISTIC_SUM, 1 });
    }

  guint seen = 1u << HPC_N_STATISTICS;
  for (guint64 i = 0; i < summaries.count; i++)
    {
      const guint8 *summary = hpc_meta_get_element (self, summaries, i);
      HpcStatistic statistic =
          get_scope_type (self, summary) == scope ? get_statistic (self, summary) : HPC_N_STATISTICS;

      if (!(seen & 1u << statistic))
        hpc_columns_add (database->summary_columns, hpc_le16 (summary + 18), (HpcColumn){ metric, statistic, 1 });
      seen |= 1u << statistic;
    }
}

static void
read_metrics (HpcMeta *self, const guint8 *header)
{
  HpcArray metrics =
      hpc_meta_check_array (self, (HpcArray){ hpc_le64 (header), hpc_le32 (header + 8), header[12] }, METRIC_SIZE);
  guint64 n_summaries = 0;

  for (guint64 i = 0; i < metrics.count && self->damage == NULL; i++)
    {
      const guint8 *record = hpc_meta_get_element (self, metrics, i);

      n_summaries += MAX (hpc_le16 (record + 24), hpc_le16 (record + 26));
      if (i >= MOST_METRICS || n_summaries > 2 * G_MAXUINT16)
        hpc_meta_fail (self, _ ("it has more metrics than the format can number"));
      else
        read_metric (self, header, record);
    }
}

static GPtrArray *
read_kind_names (HpcMeta *self)
{
  const guint8 *header = hpc_meta_get_section (self, HPC_SECTION_ID_NAMES, 9);
  HpcArray pointers = hpc_meta_check_array (self, (HpcArray){ hpc_le64 (header), header[8], 8 }, 8);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (guint64 i = 0; i < pointers.count; i++)
    {
      const char *name = hpc_meta_get_string (self, hpc_meta_get_element (self, pointers, i));

      g_ptr_array_add (names, g_strdup (name != NULL ? name : ""));
    }
  return names;
}

GPtrArray *
hpc_read_meta (HpcDatabase *database, GCancellable *cancellable, GError **error)
{
  g_autoptr (HpcFile) file = hpc_open_v4 (database, "meta.db", "meta", error);

  if (file == NULL || !hpc_check_footer (file, "_meta.db", error))
    return NULL;

  HpcMeta self = { database, hpc_file_peek (file, 0, file->size), file->size };
  if (self.bytes == NULL)
    {
      hpc_fail_damaged (file->path, _ ("it cannot be read into memory"), error);
      return NULL;
    }

  /* Drafts of the format also call themselves 4.0, but their metric records are shorter. */
  const guint8 *metrics = hpc_meta_get_section (&self, HPC_SECTION_METRICS, 15);
  if (metrics[12] == 24)
    {
      hpc_fail_development_format ("2022", error);
      return NULL;
    }

  const char *title = hpc_meta_get_string (&self, hpc_meta_get_section (&self, HPC_SECTION_GENERAL, 8));
  g_autoptr (GPtrArray) kind_names = read_kind_names (&self);
  database->title = strata_profile_intern (database->profile, title);
  database->version = strata_profile_intern_printf (database->profile, "%u.%u", self.bytes[14], self.bytes[15]);
  database->precision = 1e-12;
  read_metrics (&self, metrics);
  hpc_meta_read_contexts (&self, cancellable);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  return self.damage == NULL || hpc_fail_damaged (file->path, self.damage, error) ? g_steal_pointer (&kind_names)
                                                                                  : NULL;
}
