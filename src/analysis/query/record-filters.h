/* The filter expressions that keep one sample, thread, process or file. */
#pragma once

#include "profile/profile.h"

/* "Sample 3", with its process if there are several, and the filter for it. */
char *strata_sample_describe (const StrataProfile *profile, guint32 sample);
char *strata_sample_dup_filter (const StrataProfile *profile, guint32 sample);
/* The filters for one thread and one process. */
char *strata_thread_dup_filter (const StrataProfile *profile, guint32 thread);
char *strata_process_dup_filter (const StrataProfile *profile, guint32 process);
char *strata_file_dup_filter (const StrataProfile *profile, guint32 file);
