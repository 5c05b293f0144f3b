/* The state of one run of `strata text`: the loaded recordings, what the commands so far have set, and the output.
 * A command that fails leaves the reason in the session's error. Reports are not translated, since scripts read
 * gprofng's layout. A side is one of the runs that are compared; without a comparison there is a single side. */
#pragma once

#include "analysis/views/list.h"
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
  GPtrArray *loaded;   /* StrataQuery, as the options give them: any baselines, then the sum of the paths */
  GPtrArray *separate; /* StrataQuery for each path, loaded when the paths are first compared */
  GPtrArray *sides;    /* StrataQuery for each side, with the commands so far applied; NULL when out of date */

  StrataSettings *settings;
  char *filter;
  char *selections[TEXT_N_SELECTORS];      /* as expressions */
  char *selection_lists[TEXT_N_SELECTORS]; /* as the user typed them */
  GRegex *descendants;                     /* matches the descendant processes to keep; NULL keeps all */
  TextCompare compare;
  TextMetrics metrics;
  guint limit;
  char print_mode;
  guint thresholds[2]; /* of hot lines and of hot instructions, in percent */
  GPtrArray *fragment; /* the call stack fragment of “csingle”: function names, caller first */
  GPtrArray *indexes;  /* the name and then the expression of each index that the user defined */

  StrataInputs *inputs; /* every recording and script so far, which output must not overwrite */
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
/* Reads the paths. Call it again after changing them. */
gboolean text_session_load (TextSession *self);
/* Call it after changing the filter, the selections, the settings or the comparison. */
void text_session_invalidate (TextSession *self);
gboolean text_session_set (TextSession *self, StrataSetting setting, const char *const *values);

/* The sum of the paths. */
StrataProfile *text_session_get_profile (const TextSession *self);
/* A query of that sum, with the commands so far applied. NULL after a failure. */
StrataQuery *text_session_new_query (TextSession *self);
/* A StrataQuery for each side, which the session owns. NULL after a failure. */
GPtrArray *text_session_get_sides (TextSession *self);
guint text_session_count_sides (const TextSession *self);
/* Computes @view and keeps its warnings. Returns NULL after a failure, or if @query is NULL. */
StrataTable *text_session_compute (TextSession *self, StrataQuery *query, const StrataView *view,
                                   const char *const *selection);
/* Whether @kind, which is I/O or heap, was recorded. If not, prints gprofng's notice. */
gboolean text_session_has_kind (TextSession *self, StrataKind kind);
/* Whether “en_desc” keeps @process. */
gboolean text_session_keeps_process (const TextSession *self, const StrataProcess *process);
/* The path of a process's experiment, starting with the path that the user gave. */
char *text_session_name_experiment (const TextSession *self, const StrataProcess *process);
/* Returns @path. If it lies within a recording, the result starts with the path that the user gave for that. */
char *text_session_name_file (const TextSession *self, const char *path);
/* Lists const StrataProcess by number: the one that @id gives, or all if @id is NULL or "all". NULL after a failure. */
GPtrArray *text_session_list_processes (TextSession *self, const char *id);
/* Keeps reports from overwriting the script at @path. "-" is standard input. */
void text_session_protect_script (TextSession *self, const char *path);
/* Prints and clears the error, if there is one. A fatal error ends a session that is not interactive. */
void text_session_report_failure (TextSession *self, gboolean is_fatal);

/* Sets the error, unless there is one already. Returns FALSE. */
gboolean text_fail (TextSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void text_warn (TextSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void text_print (TextSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Prints a line that holds text from the recording, and makes its control characters visible. */
void text_print_line (TextSession *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TextSession, text_session_free)
