/* Scenes as pictures. These block, and any thread may call them. @scale is pixels (or points) to a scene's pixel. */
#pragma once

#include "chart/scene.h"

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

/* By the extension of @path, in any letter case. */
const StrataImageFormat *strata_image_format_for_path (const char *path, GError **error);
gboolean strata_image_check_size (double width, double height, GError **error);

/* @cr may be scaled, but not moved. If it draws on an image, that is ARGB32. */
void strata_scene_paint (const StrataScene *self, cairo_t *cr);
/* An ARGB32 image surface. */
cairo_surface_t *strata_scene_render (const StrataScene *self, double scale, GError **error);
/* One <svg> element with no XML declaration, so it can also stand in HTML. Its text stays text. */
char *strata_scene_to_svg (const StrataScene *self, double scale);
