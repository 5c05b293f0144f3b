/* The result of a view: rows, flat or in a tree, and columns that describe themselves. One list model, one widget
 * and one printer serve them all. A view builds it on one thread; after that any thread may read it. */
#pragma once

#include "analysis/query/query.h"
#include "analysis/table/column-key.h"

typedef struct _StrataTable StrataTable;
typedef struct _StrataView StrataView;

/* Stands for the Total row wherever a row is asked for. */
#define STRATA_TOTAL_ROW G_MAXUINT

/* What the rows of a table are, or what a view is about, where other code has to recognize that. */
typedef enum
{
  STRATA_SUBJECT_OTHER,
  STRATA_SUBJECT_FUNCTION,
  STRATA_SUBJECT_STACK,
  STRATA_SUBJECT_THREAD,
  STRATA_SUBJECT_FILE,
  STRATA_SUBJECT_DESCRIPTOR,
  STRATA_SUBJECT_LOCK,
  STRATA_SUBJECT_WAKER,
  STRATA_SUBJECT_SIZE,     /* a bucket of a histogram of sizes */
  STRATA_SUBJECT_DURATION, /* a bucket of a histogram of durations */
  STRATA_SUBJECT_FINDING,
  STRATA_SUBJECT_PROPERTY, /* a name with one value */
} StrataSubject;

/* How to read a table's rows. Each row has a key, which only these functions interpret. They run on demand, on any
 * thread, so a million rows cost no strings. All but dup_name may be NULL. */
typedef struct
{
  StrataSubject subject; /* rows with one subject have comparable names in any view */
  char *(*dup_name) (const StrataTable *table, gint64 key);
  /* A filter expression that keeps just this row's events; NULL if there is none. */
  char *(*dup_filter) (const StrataTable *table, gint64 key);
  /* The text by which the row is matched with a row of another run, where its name does not suit. In a tree, it is
   * matched only among its siblings. */
  char *(*dup_identity) (const StrataTable *table, gint64 key);
  /* A stack of the profile that the row stands for, or that ends in it; STRATA_NONE if there is none. */
  guint32 (*get_stack) (const StrataTable *table, gint64 key);
  /* What to pass as a view's selection to get the source, disassembly or callers of this row; NULL if none. */
  char *(*dup_location) (const StrataTable *table, gint64 key);
  /* In a flat list, how far the row is indented: one level for each whole that it is a part of. */
  guint (*get_indent) (const StrataTable *table, gint64 key);
  /* The rows are steps along a scale, such as sizes or seconds: their keys rise, and mean the same in every run. */
  gboolean is_axis;
  /* What people read in place of the name, which is what scripts get. Several rows can have one label. */
  char *(*dup_label) (const StrataTable *table, gint64 key);
  /* The label for a narrow column, which cuts off its end: what the user knows best comes first. */
  char *(*dup_headline) (const StrataTable *table, gint64 key);
  /* If it is set and returns FALSE, every label of the table is just its name. */
  gboolean (*has_labels) (const StrataTable *table);
} StrataRowKind;

typedef enum
{
  STRATA_COLUMN_METRIC = 0,
  STRATA_COLUMN_ATTRIBUTE = 1 << 0, /* describes the row; --metrics does not choose it, and comparing keeps it */
  STRATA_COLUMN_HIDDEN = 1 << 1,    /* starts hidden in the window and in text */
  STRATA_COLUMN_NO_SHARE = 1 << 2,  /* is no part of the total, as with a median: it gets no percentage */
  STRATA_COLUMN_SIGNED = 1 << 3,    /* is a difference: positive values show their sign */
  STRATA_COLUMN_FORMULA = 1 << 4,   /* is computed by a formula of the user's */
} StrataColumnFlags;

typedef struct _StrataColumn StrataColumn;

/* Returns a new string, or NULL for an empty cell. */
typedef char *(*StrataCellTextFunc) (const StrataTable *table, const StrataColumn *column, guint row);

struct _StrataColumn
{
  StrataColumnKey key; /* the column owns its name */
  char *id;            /* made from the key: "ioreadbytes", "delta.e.totalcpu" */
  char *title;
  StrataUnit unit;
  StrataColumnFlags flags;
  const char *unit_name;      /* for STRATA_UNIT_OTHER */
  const StrataMetric *metric; /* the metric that it shows, if any */
  /* Exactly one of these three is set. The arrays have an element for each row, and then one for the total. */
  gint64 *values; /* STRATA_NOT_RECORDED for none */
  double *reals;  /* NAN for none */
  StrataCellTextFunc dup_text;
  StrataCellTextFunc dup_label; /* NULL, or what people read in place of the text or number that scripts get */
  guint8 *dimmed;               /* NULL, or laid out like values: the value is within sampling noise */
  gint64 data;                  /* for the view's own use, as in dup_text */
  GCallback func;               /* likewise */
  /* In a comparison of repeated runs, these columns are shown within its cells too. A mean has a spread, which is the
   * standard deviation among the repeats. A change has the low and high ends of its 95% interval. */
  const StrataColumn *spread;
  const StrataColumn *low;
  const StrataColumn *high;
};

struct _StrataTable
{
  StrataQuery *query;
  const StrataView *view; /* NULL if it is not the result of a view */
  const StrataRowKind *row_kind;
  guint n_rows;
  gint64 *keys;
  guint32 *parents;   /* NULL if flat; else each row's parent, which comes before it, or STRATA_NONE */
  GPtrArray *columns; /* StrataColumn */
  /* The column that it is sorted by at first, largest on top; NULL keeps the rows in their own order. */
  const StrataColumn *sort;
  StrataKinds kinds;              /* the data that it shows, and so which of the profile's warnings concern it */
  StrataWarnings *warnings;       /* its own, such as why it is empty or that a filter does not apply */
  const StrataWarning *why_empty; /* one of its warnings, if it has no rows */
  gpointer data;                  /* for the row kind */
  GDestroyNotify destroy_data;
};

/* Keys start as the row numbers. @row_kind may be NULL if the rows need no names. */
StrataTable *strata_table_new (StrataQuery *query, const StrataRowKind *row_kind, guint n_rows);
StrataTable *strata_table_ref (StrataTable *self);
void strata_table_unref (StrataTable *self);
/* The new column is all 0, and its total is not recorded. It holds reals if @unit is a ratio, a percentage or
 * STRATA_UNIT_OTHER; for STRATA_UNIT_TEXT, set its dup_text. */
StrataColumn *strata_table_add_column (StrataTable *self, const char *name, const char *title, StrataUnit unit,
                                       StrataColumnFlags flags);
StrataColumn *strata_table_add_keyed_column (StrataTable *self, const StrataColumnKey *key, const char *title,
                                             StrataUnit unit, StrataColumnFlags flags);
/* Adds a metric's column, and takes @values: n_rows + 1 raw sums, the last being the total. NULL means that it was
 * not measured. */
StrataColumn *strata_table_take_metric (StrataTable *self, const StrataMetric *metric, StrataFlavor flavor,
                                        gint64 *values);
/* Adds an attribute column whose texts are made on demand. */
StrataColumn *strata_table_add_text (StrataTable *self, const char *name, const char *title, StrataColumnFlags flags,
                                     StrataCellTextFunc dup_text);
/* Rounds @value if the column holds whole numbers. NAN leaves the cell without a value. */
void strata_column_set_real (StrataColumn *column, guint row, double value);

static inline StrataProfile *
strata_table_get_profile (const StrataTable *self)
{
  return strata_query_get_profile (self->query);
}

/* These return NULL if there is no such column. The first finds one whose key is only a name. The last is for an id
 * that was stored, as in a saved view. */
StrataColumn *strata_table_find_column (const StrataTable *self, const char *name);
StrataColumn *strata_table_find_keyed_column (const StrataTable *self, const StrataColumnKey *key);
StrataColumn *strata_table_find_column_by_id (const StrataTable *self, const char *id);
/* The first metric that is shown from the start and is not empty; failing that, any metric that is not empty. */
StrataColumn *strata_table_find_leading_column (const StrataTable *self);
/* The first row with this name; failing that, the first with this label; or G_MAXUINT. */
guint strata_table_find_row (const StrataTable *self, const char *name);
/* These take STRATA_TOTAL_ROW too. Names and texts are raw: they can hold newlines and markup. */
char *strata_table_dup_name (const StrataTable *self, guint row);
/* What people read: the row's label, or its name if it has none. */
char *strata_table_dup_label (const StrataTable *self, guint row);
gboolean strata_table_has_labels (const StrataTable *self);
/* What the window shows: the row's headline, or else its label. */
char *strata_table_dup_headline (const StrataTable *self, guint row);
char *strata_table_dup_filter (const StrataTable *self, guint row);
guint32 strata_table_get_stack (const StrataTable *self, guint row);
char *strata_table_dup_location (const StrataTable *self, guint row);
guint strata_table_get_indent (const StrataTable *self, guint row);
/* STRATA_NOT_RECORDED or NAN if there is no value. */
gint64 strata_table_get_value (const StrataTable *self, const StrataColumn *column, guint row);
double strata_table_get_real (const StrataTable *self, const StrataColumn *column, guint row);
/* Whether its values can be shown as shares of the total. */
gboolean strata_column_has_share (const StrataColumn *self);
/* The row's part of the total; NAN where that has no meaning. */
double strata_table_get_share (const StrataTable *self, const StrataColumn *column, guint row);
gboolean strata_table_is_dimmed (const StrataTable *self, const StrataColumn *column, guint row);
/* One line for people: "1.25 ms", "not recorded", or "" for an attribute that does not apply. */
char *strata_table_format_cell (const StrataTable *self, const StrataColumn *column, guint row);
/* Whether no row has a value other than 0. */
gboolean strata_table_column_is_empty (const StrataTable *self, const StrataColumn *column);
/* Adds a warning. If the table has no rows, the first such warning becomes its why_empty. */
void strata_table_add_reason (StrataTable *self, StrataSeverity severity, const char *code, const char *message);
/* The table's own warnings and those of the profile that concern it, the most severe first: const StrataWarning. */
GPtrArray *strata_table_list_warnings (const StrataTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataTable, strata_table_unref)
