/* Turns scenes into image files. These block, and any thread may call them. @scale is the number of the image's pixels
 * (or points) for each pixel of the scene. */
#pragma once

#include "chart/scene/scene.h"

#include <gio/gio.h>

#define STRATA_MAX_IMAGE_SIDE 16384
#define STRATA_MAX_IMAGE_PIXELS (64 * 1024 * 1024)

typedef struct
{
  const char *id; /* also the file name's extension */
  const char *title;
  const char *mime_type;
  GBytes *(*encode) (const StrataScene *scene, double scale, GError **error);
} StrataImageFormat;

/* NULL-terminated. */
extern const StrataImageFormat *const strata_image_formats[];

/* Chooses by the extension of @path, in any letter case. */
const StrataImageFormat *strata_image_format_for_path (const char *path, GError **error);
gboolean strata_image_check_size (double width, double height, GError **error);

/* Returns an ARGB32 image surface. */
cairo_surface_t *strata_scene_render (const StrataScene *self, double scale, GError **error);
