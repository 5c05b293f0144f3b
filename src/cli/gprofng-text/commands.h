/* What a command of `gprofng display text` is, and the functions for the table of commands in interpreter.c. */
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
  const char *usage; /* a word for each argument; one in brackets is optional, and is a number or "all" */
  TextRole role;
  TextCommandFunc *run;
  /* A function that serves several commands tells them apart by text, variant and view. */
  const char *text;
  guint variant;
  const char *alias;
  const StrataView *view;
};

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
/* io-and-heap.c */
TextCommandFunc text_print_io_list, text_print_stacks, text_print_blocks;
/* lists.c */
TextCommandFunc text_list_experiments, text_list_selection, text_list_objects, text_describe;
/* listings.c */
TextCommandFunc text_print_listing;
/* metric-commands.c */
TextCommandFunc text_set_metrics, text_set_sort, text_list_metrics;
/* samples.c */
TextCommandFunc text_print_samples;
/* settings.c */
TextCommandFunc text_set_filter, text_set_selection, text_set_number, text_set_names, text_set_mode, text_set_compare,
    text_set_print_mode, text_set_output, text_set_search_path, text_set_path_map, text_set_remarks, text_set_objects,
    text_set_descendants, text_set_experiments;
/* size-statistics.c */
TextCommandFunc text_print_io_statistics, text_print_heap_statistics;

/* The variants of text_edit_fragment(). */
enum
{
  TEXT_FRAGMENT_SINGLE,
  TEXT_FRAGMENT_PREPEND,
  TEXT_FRAGMENT_APPEND,
  TEXT_FRAGMENT_DROP_FIRST,
  TEXT_FRAGMENT_DROP_LAST,
};

/* The variants of text_set_objects(). */
enum
{
  TEXT_OBJECTS_SHOW,
  TEXT_OBJECTS_HIDE,
  TEXT_OBJECTS_API,
  TEXT_OBJECTS_ONLY,
};

/* The variants of text_set_experiments(). */
enum
{
  TEXT_EXPERIMENTS_OPEN,
  TEXT_EXPERIMENTS_ADD,
  TEXT_EXPERIMENTS_DROP,
};

/* The variants of text_set_number(). The thresholds are also indices into the session's thresholds. */
enum
{
  TEXT_NUMBER_LINE_THRESHOLD,
  TEXT_NUMBER_INSTRUCTION_THRESHOLD,
  TEXT_NUMBER_LIMIT,
};
