/* The commands. Each gets the arguments from its own name on, and returns the exit status. */
#pragma once

typedef enum
{
  STRATA_EXIT_DONE = 0,
  STRATA_EXIT_FAILED = 1,   /* cannot read or write */
  STRATA_EXIT_USAGE = 2,    /* bad usage, filter or metric */
  STRATA_EXIT_DAMAGED = 3,  /* done, but the input is damaged */
  STRATA_EXIT_EXCEEDED = 4, /* a check failed */
} StrataExit;

int strata_command_chart (int argc, char **argv);
int strata_command_check (int argc, char **argv);
int strata_command_export (int argc, char **argv);
int strata_command_html (int argc, char **argv);
int strata_command_record (int argc, char **argv);
int strata_command_report (int argc, char **argv);
int strata_command_text (int argc, char **argv);
