/* What the commands of `strata text` share. Their reports have gprofng's layout, which scripts read, so those are
 * not translated. A command that fails leaves the reason in the session's error. */
#pragma once

#include "analysis/table/view.h"
#include "cli/common/input.h"
#include "cli/gprofng-text/metrics.h"
#include "cli/gprofng-text/output.h"

typedef enum
{
  TEXT_COMPARE_OFF,
  TEXT_COMPARE_ON,
  TEXT_COMPARE_DELTA,
  TEXT_COMPARE_RATIO,
} TextCompare;

typedef enum
{
  TEXT_SELECT_SAMPLES,
  TEXT_SELECT_THREADS,
  TEXT_SELECT_LWPS,
  TEXT_SELECT_CPUS,
  TEXT_N_SELECTORS
} TextSelector;

/* The values of print_mode that are not a separator. */
#define TEXT_PRINT_PLAIN 0
#define TEXT_PRINT_HTML 1

/* A list of one string. */
#define TEXT_ONE(value) ((const char *const[]){ value, NULL })

typedef struct
{
  StrataInput *input;
  GPtrArray *paths;
  GPtrArray *loaded; /* StrataQuery, as the options give them: any baselines, then the sum of the paths */
  GPtrArray *apart;  /* StrataQuery for each path, once they are compared */
  GPtrArray *sides;  /* StrataQuery under the commands so far; NULL when out of date */

  StrataSettings *settings;
  char *filter;
  char *selections[TEXT_N_SELECTORS]; /* as expressions */
  char *selection_lists[TEXT_N_SELECTORS];
  GRegex *descendants; /* those to keep; NULL for all */
  TextCompare compare;
  TextMetrics metrics;
  guint limit;
  char print_mode;
  guint thresholds[2]; /* of hot lines and of hot instructions, in percent */
  GPtrArray *fragment; /* function names, caller first */
  GPtrArray *indexes;  /* the name and then the expression of each that the user defined */

  StrataInputs *inputs; /* every recording and script so far */
  TextOutput output;
  StrataWarnings *warnings; /* printed, once each, at the end */
  GError *error;
  StrataExit status;
  gboolean is_interactive;
  gboolean has_ended;
  guint script_depth;
} TextSession;

/* Takes over @input. */
TextSession *text_session_new (StrataInput *input, const char *const *paths);
void text_session_free (TextSession *self);
/* Reads the paths, again if they have changed. */
gboolean text_session_load (TextSession *self);
/* Call it after changing the filter, the selections, the settings or the comparison. */
void text_session_invalidate (TextSession *self);
gboolean text_session_set (TextSession *self, StrataSetting setting, const char *const *values);

/* The sum of the paths, and its events under the commands so far. The query is NULL after a failure. */
StrataProfile *text_session_get_profile (const TextSession *self);
StrataQuery *text_session_new_query (TextSession *self);
/* The runs that are compared, or else just that query. NULL after a failure. */
GPtrArray *text_session_get_sides (TextSession *self);
guint text_session_count_sides (const TextSession *self);
StrataTable *text_session_compute (TextSession *self, StrataQuery *query, const char *view,
                                   const char *const *selection);
/* Says so in the report if @kind was not recorded. */
gboolean text_session_has_kind (TextSession *self, StrataKind kind);
/* Whether “en_desc” leaves it in. */
gboolean text_session_keeps_process (const TextSession *self, const StrataProcess *process);
/* A process's experiment, under the path that the user gave. */
char *text_session_name_experiment (const TextSession *self, const StrataProcess *process);
/* @path, starting with that name instead if it lies within a recording. */
char *text_session_name_file (const TextSession *self, const char *path);
/* const StrataProcess, in the order of their numbers: all, or the one that @id gives. NULL after a failure. */
GPtrArray *text_session_list_processes (TextSession *self, const char *id);

/* Always returns FALSE. */
gboolean text_fail (TextSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void text_warn (TextSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void text_print (TextSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* The same for a line with text from the recording, whose control characters it makes visible. */
void text_print_line (TextSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TextSession, text_session_free)
