/* Paints a scene with cairo. It blocks, and any thread may call it. */
#pragma once

#include "chart/scene/scene.h"

/* @cr may be scaled, but not translated. If its target is an image, that must be ARGB32. */
void strata_scene_paint (const StrataScene *self, cairo_t *cr);
