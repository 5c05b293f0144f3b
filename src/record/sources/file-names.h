/* Describes files and sockets in words. */
#pragma once

#include <glib.h>

typedef struct _StrataMounts StrataMounts;

StrataMounts *strata_mounts_new (void);
void strata_mounts_free (StrataMounts *self);
/* The type of the file system that a descriptor's name is on, or NULL. */
const char *strata_mounts_find_type (const StrataMounts *self, const char *name);

/* Such as "127.0.0.1:5432" or "/run/bus"; "" for a socket that has no address. */
char *strata_format_socket_address (gconstpointer address, gsize length);
