#include "output/scene-file.h"

#include "output/save.h"

static gboolean
write_bytes (FILE *stream, gpointer bytes, GError **error)
{
  /* A short write leaves an error on the stream, which strata_save() reports. */
  fwrite (g_bytes_get_data (bytes, NULL), 1, g_bytes_get_size (bytes), stream);
  return TRUE;
}

gboolean
strata_scene_save (const StrataScene *scene, double scale, const char *path, GError **error)
{
  const StrataImageFormat *format = strata_image_format_for_path (path, error);
  g_autoptr (GBytes) bytes = format != NULL ? format->encode (scene, scale, error) : NULL;

  return bytes != NULL && strata_save (path, write_bytes, bytes, error);
}
