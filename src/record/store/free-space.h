/* Keeps a recording from filling the disk that the recorded program may need too. */
#pragma once

#include <glib.h>

/* Whether writing @bytes more to the file system of @fd leaves its reserve free. That is 5% of it, but at most 128 MiB
 * and at least 256 KiB. TRUE if the file system does not tell. */
gboolean strata_has_room (int fd, guint64 bytes);
