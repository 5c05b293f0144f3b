/* Opens the very file that a process has mapped, which its path may no longer lead to. */
#pragma once

#include <glib.h>

/* A line of /proc/PID/maps. */
typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset;
  guint64 inode;
  gboolean is_code;
  const char *path; /* "" for anonymous memory */
} StrataMapsLine;

typedef struct
{
  char *text;
  GArray *lines; /* StrataMapsLine; empty if the process is gone or closed to us */
} StrataMaps;

StrataMaps *strata_maps_read (int pid);
void strata_maps_free (StrataMaps *self);
const StrataMapsLine *strata_maps_find (const StrataMaps *self, guint64 address);

/* Returns a descriptor, or -1. If the file is gone for good, the result is a copy of its parts in memory. */
int strata_mapped_file_open (int pid, const StrataMapsLine *line);
/* The path without the kernel's remark that it has been deleted. */
char *strata_dup_plain_path (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StrataMaps, strata_maps_free)
