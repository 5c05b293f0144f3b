/* The file of one binary: where it is, what its headers say, and where warnings about it go. It does not change once it
 * is set up, so it needs no lock. */
#pragma once

#include "profile/profile.h"
#include "symbols/elf-file.h"
#include "symbols/records.h"

typedef struct
{
  StrataHeldFile *held;
  char *build_id; /* in hexadecimal, or NULL */
  gboolean is_whole;
  GElf_Ehdr header;
  GArray *segments; /* GElf_Phdr of type PT_LOAD */

  /* These are set only for a profile's object. */
  char *recorded_path;
  char *archive; /* the folder of the recording's own copies */
  char *debug_path;
  StrataWarnings *warnings;
  gboolean archive_only;
} StrataBinaryFile;

StrataBinaryFile *strata_binary_file_open (const char *path, GError **error);
void strata_binary_file_free (StrataBinaryFile *self);

void strata_binary_file_warn (const StrataBinaryFile *self, const char *code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* Warns that @file, which is the binary or its debug file, cannot be opened again. */
void strata_binary_file_warn_of_loss (const StrataBinaryFile *self, const StrataHeldFile *file);
/* The path that the user knows the binary by, rather than that of its copy in an archive. */
const char *strata_binary_file_get_shown_path (const StrataBinaryFile *self);
/* Opens @file, which is the binary or its debug file. Returns NULL if @file is NULL, or after a warning. */
StrataElf *strata_binary_file_read (const StrataBinaryFile *self, const StrataHeldFile *file);

/* The address that the linker gave to @offset, or @offset itself if it is in no segment. */
guint64 strata_binary_file_get_address (const StrataBinaryFile *self, guint64 offset);
/* Returns FALSE if @address is in no part of the file. */
gboolean strata_binary_file_get_offset (const StrataBinaryFile *self, guint64 address, guint64 *offset);
