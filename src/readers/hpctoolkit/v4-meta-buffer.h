/* Checked access to the bytes of meta.db in memory. A pointer that leads outside the file marks it as damaged and gives
 * zeros, so that the caller can go on and check for damage once. */
#pragma once

#include "readers/hpctoolkit/database.h"

typedef enum
{
  HPC_SECTION_GENERAL,
  HPC_SECTION_ID_NAMES,
  HPC_SECTION_METRICS,
  HPC_SECTION_CONTEXTS,
  HPC_SECTION_STRINGS,
  HPC_SECTION_MODULES,
  HPC_SECTION_FILES,
  HPC_SECTION_FUNCTIONS,
} HpcSection;

typedef struct
{
  HpcDatabase *database;
  const guint8 *bytes;
  guint64 size;
  const char *damage; /* the first cause */
} HpcMeta;

typedef struct
{
  guint64 start;
  guint64 count;
  guint64 stride;
} HpcArray;

void hpc_meta_fail (HpcMeta *self, const char *cause);
/* @size is at most 256. */
const guint8 *hpc_meta_at (HpcMeta *self, guint64 position, gsize size);
const guint8 *hpc_meta_get_section (HpcMeta *self, HpcSection section, gsize size);
/* Follows a pointer to a string. NULL if there is none. */
const char *hpc_meta_get_string (HpcMeta *self, const guint8 *pointer);
/* The array, or an empty one if it is not within the file or its records are shorter than @least_stride. */
HpcArray hpc_meta_check_array (HpcMeta *self, HpcArray array, guint least_stride);

static inline const guint8 *
hpc_meta_get_element (const HpcMeta *self, HpcArray array, guint64 index)
{
  return self->bytes + array.start + index * array.stride;
}
