/* Finds commands by name in the table of all commands, and runs them singly or from a script. */
#pragma once

#include "cli/gprofng-text/commands.h"

#define TEXT_MAX_ARGUMENTS 2

/* Finds a command by its name, its alias, or a prefix that fits only one name. */
const TextCommand *text_command_find (const char *name, GError **error);
/* Returns how many of @words are the command's arguments, or -1 if there are too few. */
int text_command_count_arguments (const TextCommand *self, const char *const *words, GError **error);
/* Runs the command, reports a failure, and decides whether the session goes on. */
void text_command_run (const TextCommand *self, TextSession *session, const char *const *arguments);

/* Runs the command on each line. With @defaults_only, just TEXT_DEFAULT commands run, and a failure is a warning. */
void text_run_stream (TextSession *session, FILE *stream, const char *name, gboolean defaults_only);
/* The command “script”. */
TextCommandFunc text_run_script;
