#include "readers/hpctoolkit/v3-header.h"

#include <glib/gi18n-lib.h>

#define MAGIC 0x06870630
#define OWN_HEADER 256
#define FIELD_NAME_SIZE 32

/* The widths of its fields that each file states. */
static const struct
{
  const char *usual_name;
  guint widths_offset;
  guint32 widths[7];
} layouts[HPC_N_V3_FILES] = {
  [HPC_V3_SUMMARY] = { "summary.db", 0, { 8, 4, 4 } },
  [HPC_V3_TRACE] = { "trace.db", 16, { 8, 8, 8, 8, 4 } },
  [HPC_V3_PLOT] = { "plot.db", 0, { 4, 4, 8, 8, 4, 4 } },
  [HPC_V3_THREADS] = { "threads.db", 4, { FIELD_NAME_SIZE, 4 } },
};

static gboolean
read_header (HpcFile *file, HpcV3File which, HpcV3Header *header, GError **error)
{
  const guint8 *bytes = hpc_file_peek (file, 0, OWN_HEADER + 96);

  if (bytes == NULL)
    return hpc_fail_cut (file->path, error);
  if (hpc_be64 (bytes + 32) != MAGIC || hpc_be64 (bytes + 40) < 3 || hpc_be64 (bytes + 48) != which + 1)
    return hpc_fail_damaged (file->path, _ ("it does not start as a file of this name does"), error);

  const guint8 *own = bytes + OWN_HEADER;
  *header = (HpcV3Header){ hpc_be64 (bytes + 64),
                           hpc_be64 (bytes + 72),
                           hpc_be64 (bytes + 80),
                           { hpc_be64 (own), hpc_be64 (own + 8) },
                           { hpc_be64 (own + 16), hpc_be64 (own + 24) } };
  memcpy (header->rest, own + 32, sizeof header->rest);
  for (gsize i = 0; layouts[which].widths[i] != 0; i++)
    if (hpc_be32 (own + 32 + layouts[which].widths_offset + 4 * i) != layouts[which].widths[i])
      return hpc_fail_damaged (file->path, _ ("its fields have widths that the format does not allow"), error);
  if (!hpc_file_holds (file, header->index.start, header->index.size, 1)
      || (header->data.size > 0 && !hpc_file_holds (file, header->data.start, header->data.size, 1)))
    return hpc_fail_cut (file->path, error);
  return TRUE;
}

HpcFile *
hpc_open_v3 (const HpcExperiment *experiment, HpcV3File which, HpcV3Header *header, GError **error)
{
  g_autoptr (HpcFile) file = hpc_file_open (experiment->v3_paths[which], error);

  return file != NULL && read_header (file, which, header, error) ? g_steal_pointer (&file) : NULL;
}

const char *
hpc_get_usual_v3_name (HpcV3File which)
{
  return layouts[which].usual_name;
}
