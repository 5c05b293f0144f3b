/* Names a process by the file that it worked on, since the jobs of a build all run the same few programs. */
#pragma once

#include "profile/profile.h"

/* For each process, the name of a file that it was given and opened, without its folder; or NULL. An argument that is
 * no such file may be a secret, and is never used. Kept with the profile; make the first call from a task. */
const char *const *strata_get_job_files (StrataProfile *profile);
