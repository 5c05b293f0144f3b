#pragma once

#include <glib.h>

/* Makes an empty folder for an experiment and returns its path. That is @wanted, with ".er" added if it lacks it;
 * if something is there already, or @wanted is NULL, it is the first of NAME.1.er, NAME.2.er… that is free. */
char *strata_make_recording_folder (const char *wanted, const char *program, GError **error);
/* The same for one rank of a job, whose ranks all get a folder within one recording. They have the same text as @job.
 * Sets *@job_path to that recording's, and *@is_first in the one rank that has made it. */
char *strata_make_rank_folder (const char *wanted, const char *program, const char *job, guint rank, char **job_path,
                               gboolean *is_first, GError **error);
/* Marks a rank's empty folder as that of a command that did not start. If none did, the job's recording is removed. */
void strata_give_up_rank_folder (const char *job_path, guint rank, guint n_ranks);
