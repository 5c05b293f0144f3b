#include "readers/hpctoolkit/v4-meta-buffer.h"

#include <glib/gi18n-lib.h>

void
hpc_meta_fail (HpcMeta *self, const char *cause)
{
  if (self->damage == NULL)
    self->damage = cause;
}

const guint8 *
hpc_meta_at (HpcMeta *self, guint64 position, gsize size)
{
  static const guint8 zeros[256];

  g_assert_cmpuint (size, <=, sizeof zeros);
  if (position <= self->size && size <= self->size - position)
    return self->bytes + position;
  hpc_meta_fail (self, _ ("it points beyond its own end"));
  return zeros;
}

const guint8 *
hpc_meta_get_section (HpcMeta *self, HpcSection section, gsize size)
{
  return hpc_meta_at (self, hpc_le64 (hpc_meta_at (self, 24 + 16 * section, 8)), size);
}

const char *
hpc_meta_get_string (HpcMeta *self, const guint8 *pointer)
{
  guint64 position = hpc_le64 (pointer);

  if (position == 0)
    return NULL;
  if (position < self->size && memchr (self->bytes + position, 0, self->size - position) != NULL)
    return (const char *) self->bytes + position;
  hpc_meta_fail (self, _ ("it points beyond its own end"));
  return NULL;
}

HpcArray
hpc_meta_check_array (HpcMeta *self, HpcArray array, guint least_stride)
{
  if (array.count == 0)
    return array;
  if (array.stride < least_stride)
    hpc_meta_fail (self, _ ("a table’s records are too short"));
  else if (array.start > self->size || array.count > (self->size - array.start) / array.stride)
    hpc_meta_fail (self, _ ("it points beyond its own end"));
  else
    return array;
  return (HpcArray){ 0 };
}
