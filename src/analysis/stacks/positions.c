/* What is read from binaries only when a view asks for it: lines, files and the bounds of instructions. */
#include "analysis/stacks/paths-private.h"
#include "symbols/debug-info.h"
#include "symbols/instructions.h"

/* A site that is known needs no lock, so the main thread never waits for a task that is reading others. */
const StrataSite *
strata_paths_locate_site (StrataPaths *self, guint32 index)
{
  StrataSite *site = strata_paths_site (self, index);

  if (g_atomic_int_get (&site->has_position))
    return site;

  const StrataFrame *frame = strata_profile_get_frame (self->profile, site->frame);
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));
  strata_binary_find_positions (self->binaries[frame->object], frame->offset, positions);

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (!site->has_position)
    {
      site->file = g_array_index (positions, StrataPosition, 0).file;
      site->line = g_array_index (positions, StrataPosition, 0).line;
      g_atomic_int_set (&site->has_position, TRUE);
    }
  return site;
}

const char *
strata_paths_get_function_file (StrataPaths *self, guint32 index)
{
  const StrataFunction *function = strata_paths_function (self, index);
  StrataBinary *binary = function->kind == STRATA_FUNCTION_SYMBOL ? self->binaries[function->object] : NULL;
  g_autoptr (GArray) positions = g_array_new (FALSE, FALSE, sizeof (StrataPosition));

  if (binary != NULL)
    strata_binary_find_positions (binary, function->start, positions);
  if (positions->len > 0 && g_array_index (positions, StrataPosition, 0).file != NULL)
    return g_array_index (positions, StrataPosition, 0).file;
  return strata_paths_locate_site (self, function->first_site)->file;
}

StrataBinary *
strata_paths_get_binary (const StrataPaths *self, guint32 index)
{
  const StrataFunction *function = strata_paths_function (self, index);
  gboolean has_code = function->kind == STRATA_FUNCTION_SYMBOL || function->kind == STRATA_FUNCTION_INLINED;

  return has_code ? self->binaries[function->object] : NULL;
}

StrataBinary *
strata_paths_get_node_binary (const StrataPaths *self, guint32 node)
{
  return !strata_paths_is_wrapper (self, node) ? strata_paths_get_binary (self, strata_paths_get_function (self, node))
                                               : NULL;
}

guint64
strata_paths_find_instruction (StrataPaths *self, guint32 node)
{
  StrataBinary *binary = strata_paths_get_node_binary (self, node);
  guint64 offset = strata_paths_get_offset (self, node);

  return binary != NULL ? strata_binary_find_call_start (binary, offset) : offset;
}
