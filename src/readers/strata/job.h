/* The recording of a job: a folder with a part for each rank, whose hosts have clocks of their own. */
#pragma once

#include "readers/strata/parts.h"

typedef struct
{
  StrataRecordingPart part;
  StrataPartClock clock;
  gboolean has_wrong_clock;
} StrataJobMember;

gboolean strata_folder_is_job (const char *folder);
/* Whether @folder is that of one rank within a job's. */
gboolean strata_folder_is_in_job (const char *folder);
/* The StrataJobMember that can be read, by rank; it warns of the others. Gives NULL if there are none. Sets *@n_ranks
 * to how many the job had. */
GArray *strata_job_list_members (StrataLoad *load, const char *folder, const char *name, guint32 *n_ranks,
                                 GError **error);
/* Sets each member's delay, so that the earliest has none. */
void strata_job_align_clocks (GArray *members);
/* Tells how well the clocks are aligned. @process is the job's first. */
void strata_job_describe_clocks (const GArray *members, StrataProfile *profile, guint32 process);
/* For any run: tells of its ranks and hosts, and warns of ranks that it lacks. @is_job if each had a recorder. */
void strata_run_describe_ranks (StrataProfile *profile, guint32 first_process, gboolean is_job);
