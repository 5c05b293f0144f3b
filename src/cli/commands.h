/* The functions for the table of commands in main.c. Each gets the arguments, starting with the command's name, and
 * returns the exit status. */
#pragma once

int strata_command_chart (int argc, char **argv);
int strata_command_check (int argc, char **argv);
int strata_command_export (int argc, char **argv);
int strata_command_html (int argc, char **argv);
int strata_command_record (int argc, char **argv);
int strata_command_report (int argc, char **argv);
int strata_command_text (int argc, char **argv);
