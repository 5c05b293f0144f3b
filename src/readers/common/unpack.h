/* Unpacks a tar or zip archive, or a single compressed file, into a temporary folder that lasts as long as the profile.
 */
#pragma once

#include "readers/common/reader.h"

#define STRATA_MAX_UNPACKED_BYTES (G_GUINT64_CONSTANT (64) << 30)
#define STRATA_MAX_UNPACKED_FILES 1000000

/* Returns the folder. Only plain files are unpacked, and none outside it. A file that is no archive is
 * G_IO_ERROR_NOT_SUPPORTED; one that breaks off gives what came before, and a warning. */
const char *strata_unpack (StrataLoad *load, const char *path, const char *name, GError **error);
/* Returns an empty folder, which is removed with the profile. */
const char *strata_make_temporary_folder (StrataLoad *load, GError **error);
