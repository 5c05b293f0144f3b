/* What people read for a file, a process or a thread, where that says more than the name which the kernel gave it.
 * Labels are untrusted text, and are not unique. The profile owns them. */
#pragma once

#include "profile/profile.h"

/* "sort → xz", or else the name. */
const char *strata_file_get_label (const StrataFile *self);
/* The text by which a file is recognized in another run. The kernel numbers pipes and sockets anew in each. */
char *strata_file_dup_identity (const StrataFile *self);
/* "postgres: walwriter (123)", or else the record's own label. */
const char *strata_profile_get_process_label (const StrataProfile *self, guint32 process);
const char *strata_profile_get_thread_label (const StrataProfile *self, guint32 thread);
/* The title of its process if this is the main thread and has no name of its own; else NULL. */
const char *strata_profile_get_thread_title (const StrataProfile *self, guint32 thread);
/* For the process or one of its threads: “name (id)”, after its rank if it has one. */
char *strata_process_dup_label_of (const StrataProcess *self, const char *name, gint64 id);
