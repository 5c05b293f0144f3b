#pragma once

#include "chart/image.h"

/* Replaces the file atomically, in the format that its name asks for. Blocks. */
gboolean strata_scene_save (const StrataScene *scene, double scale, const char *path, GError **error);
