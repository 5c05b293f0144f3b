/* The commands of `gprofng display text`. */
#pragma once

#include "cli/gprofng-text/session.h"

typedef struct _TextCommand TextCommand;

/* @arguments ends with NULL, and an optional one that is left out is NULL too. */
typedef void TextCommandFunc (TextSession *session, const TextCommand *command, const char *const *arguments);

typedef enum
{
  TEXT_REPORT,  /* if it fails, the later commands still run */
  TEXT_SETTING, /* if it fails, later reports would mislead, so the run ends */
  TEXT_DEFAULT, /* a setting that .gprofng.rc may give as well */
} TextRole;

struct _TextCommand
{
  const char *name;
  const char *usage; /* a word for each argument. The last may be in brackets: a number, or "all" */
  TextRole role;
  TextCommandFunc *run;
  const char *text; /* for a function that serves several commands */
  guint variant;
  const char *alias;
};

extern const TextCommand text_commands[];

/* By its name or by a prefix that fits only one. */
const TextCommand *text_command_find (const char *name, GError **error);
/* How many of @words are its arguments, or -1 if there are too few. */
int text_command_count_arguments (const TextCommand *self, const char *const *words, GError **error);
/* Runs it, reports a failure, and decides whether the session goes on. */
void text_command_run (const TextCommand *self, TextSession *session, const char *const *arguments);
void text_session_report_failure (TextSession *session, gboolean is_fatal);

/* script.c: a command on each line. */
void text_run_stream (TextSession *session, FILE *stream, const char *name, gboolean defaults_only);
TextCommandFunc text_run_script;
/* Keeps reports from being written over it. "-" is standard input. */
void text_session_note_script (TextSession *session, const char *path);
/* calls.c */
TextCommandFunc text_print_callers, text_print_tree, text_edit_fragment;
/* dumps.c */
TextCommandFunc text_dump_events, text_dump_collections;
/* experiment.c */
TextCommandFunc text_print_headers, text_print_overview, text_print_objects;
/* functions.c */
TextCommandFunc text_print_code_list, text_print_summaries;
/* indexes.c */
TextCommandFunc text_print_index, text_define_index, text_list_indexes;
/* lists.c */
TextCommandFunc text_list_experiments, text_list_selection, text_list_objects, text_list_metrics, text_describe;
/* listings.c */
TextCommandFunc text_print_listing;
/* samples.c */
TextCommandFunc text_print_samples;
/* settings.c */
TextCommandFunc text_set_metrics, text_set_sort, text_set_filter, text_set_selection, text_set_number, text_set_names,
    text_set_mode, text_set_compare, text_set_print_mode, text_set_output, text_set_search_path, text_set_path_map,
    text_set_remarks, text_set_objects, text_set_descendants, text_set_experiments;
/* spreads.c */
TextCommandFunc text_print_io_statistics, text_print_heap_statistics;
/* traces.c */
TextCommandFunc text_print_io_list, text_print_stacks, text_print_blocks;

enum
{
  TEXT_FRAGMENT_SINGLE,
  TEXT_FRAGMENT_PREPEND,
  TEXT_FRAGMENT_APPEND,
  TEXT_FRAGMENT_DROP_FIRST,
  TEXT_FRAGMENT_DROP_LAST,
};

enum
{
  TEXT_OBJECTS_SHOW,
  TEXT_OBJECTS_HIDE,
  TEXT_OBJECTS_API,
  TEXT_OBJECTS_ONLY,
};

enum
{
  TEXT_EXPERIMENTS_OPEN,
  TEXT_EXPERIMENTS_ADD,
  TEXT_EXPERIMENTS_DROP,
};

enum
{
  TEXT_NUMBER_LINE_THRESHOLD,
  TEXT_NUMBER_INSTRUCTION_THRESHOLD,
  TEXT_NUMBER_LIMIT,
};

/* "Current metrics: …" and "Current Sort Metric: …", in lists.c. */
void text_print_current_metrics (TextSession *session);
void text_print_current_sort (TextSession *session);
