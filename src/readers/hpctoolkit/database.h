/* What the three versions of a database have in common. A version's reader describes its contexts, metrics and threads
 * here, and reader.c then adds them to the profile. After that the database never changes. */
#pragma once

#include "readers/common/reader.h"
#include "readers/hpctoolkit/file.h"
#include "readers/hpctoolkit/value-table.h"

#define HPC_ROOT_CONTEXT 0
#define HPC_TRACE_RECORD_SIZE 12

typedef struct
{
  guint32 stack;
  guint32 included_in;       /* the nearest ancestor whose values include this one's */
  guint32 caller;            /* the profile's frame of the function that it is in; STRATA_NONE for the root */
  gboolean repeats_children; /* its values only repeat those of its children */
  gboolean idle;             /* in a trace, it means that nothing ran */
} HpcContext;

typedef struct
{
  const char *name;
  gboolean hidden;
  gboolean is_exclusive; /* the stored values leave out the descendants */
  guint32 index;         /* among the profile's metrics, once it is added there */
} HpcMetric;

/* What a stored number says about a metric's values in all threads. */
typedef enum
{
  HPC_STATISTIC_SUM,
  HPC_STATISTIC_COUNT,
  HPC_STATISTIC_SQUARES,
  HPC_STATISTIC_MIN,
  HPC_STATISTIC_MAX,
  HPC_N_STATISTICS
} HpcStatistic;

/* What one of the file's metric ids stands for. */
typedef struct
{
  guint32 metric;
  HpcStatistic statistic;
  double factor;
} HpcColumn;

typedef struct
{
  gint64 rank; /* -1 without MPI */
  gint64 node; /* tells processes apart that have no rank; -1 if unknown */
  gboolean is_gpu;
  guint64 order; /* within its process */
  gint64 number;
  const char *label; /* without the rank */
  HpcExtent values;
  HpcExtent index; /* of the values, in version 4 */
  HpcExtent trace;
  guint trace_stride;
  guint64 time_mask;
  guint32 profile_thread; /* once it is added to the profile */
} HpcThread;

typedef struct _HpcDatabase HpcDatabase;

/* Adds one thread's values to @value_table. Called on demand, from any thread. */
typedef gboolean (*HpcValuesReader) (HpcDatabase *self, const HpcThread *thread, HpcValueTable *value_table,
                                     GError **error);

struct _HpcDatabase
{
  StrataProfile *profile; /* which owns the database */
  const char *directory;
  const char *name;
  const char *title;
  const char *version;
  guint32 run;
  guint32 unknown_module;
  double precision; /* how far a stored value may be off, as a fraction of it */

  StrataInterner context_ids;  /* (the file's id, 0) */
  GArray *contexts;            /* HpcContext, in the same order; a parent comes before its children */
  GHashTable *trace_ids;       /* the id in a trace → context + 1; NULL if traces use the contexts' ids */
  GArray *metrics;             /* HpcMetric */
  GHashTable *summary_columns; /* the file's metric id → HpcColumn */
  GHashTable *thread_columns;
  GArray *threads; /* HpcThread */

  HpcValueTable summary;
  StrataInterner statistic_ids; /* (context, metric) */
  GArray *statistics;           /* double[HPC_N_STATISTICS], in the same order */

  HpcValuesReader read_values; /* NULL if there are no values for each thread */
  gpointer values_data;        /* for read_values */
  gpointer thread_caches;      /* for thread-values.c */
  gboolean big_endian_traces;
  guint64 first_time; /* in the traces' ticks since 1970 */
  guint64 last_time;
  double ns_per_tick;
};

/* The profile owns the result. */
HpcDatabase *hpc_database_new (StrataLoad *load, const char *directory, const char *name);
/* The path of one of its files. */
const char *hpc_database_get_path (HpcDatabase *self, const char *file);
gboolean hpc_database_has_file (HpcDatabase *self, const char *file);
/* Reports, and frees, an error that leaves the rest of the database usable. */
void hpc_database_report_damage (HpcDatabase *self, StrataKind kind, GError *error);

guint32 hpc_database_add_object (HpcDatabase *self, const char *path);
/* Adds a context. What @frame leaves unset comes from the enclosing function. Returns STRATA_NONE if @id is taken. */
guint32 hpc_database_add_context (HpcDatabase *self, guint64 id, guint32 parent, StrataFrame frame);
guint32 hpc_database_add_metric (HpcDatabase *self, const char *name);
void hpc_columns_add (GHashTable *columns, guint32 id, HpcColumn column);
/* Adds a stored value of all threads together. */
void hpc_database_add_summary_value (HpcDatabase *self, guint32 context, const HpcColumn *column, double value);
/* Adds a stored value to @value_table, where it is also subtracted from the context that includes it. */
void hpc_database_add_value (const HpcDatabase *self, HpcValueTable *value_table, guint32 context,
                             const HpcColumn *column, double value);

static inline HpcContext *
hpc_database_get_context (const HpcDatabase *self, guint32 context)
{
  return &g_array_index (self->contexts, HpcContext, context);
}

/* STRATA_NONE if the tree has no such context. */
static inline guint32
hpc_database_find_context (const HpcDatabase *self, guint64 id)
{
  return strata_interner_find (&self->context_ids, id, 0);
}

static inline HpcMetric *
hpc_database_get_metric (const HpcDatabase *self, guint32 metric)
{
  return &g_array_index (self->metrics, HpcMetric, metric);
}

static inline HpcThread *
hpc_database_get_thread (const HpcDatabase *self, guint32 thread)
{
  return &g_array_index (self->threads, HpcThread, thread);
}

/* NULL for a metric id that is of no use. */
static inline const HpcColumn *
hpc_columns_find (GHashTable *columns, guint32 id)
{
  return g_hash_table_lookup (columns, GUINT_TO_POINTER (id));
}
