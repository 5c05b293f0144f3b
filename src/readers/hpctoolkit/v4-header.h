/* Checks the header and the footer that all four files of version 4 have. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* Opens a file of version 4, and checks its tag and its version. */
HpcFile *hpc_open_v4 (HpcDatabase *database, const char *name, const char *tag, GError **error);
gboolean hpc_check_footer (HpcFile *file, const char *footer, GError **error);
