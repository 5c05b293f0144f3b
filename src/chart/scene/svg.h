/* Writes a scene as SVG. It blocks, and any thread may call it. */
#pragma once

#include "chart/scene/scene.h"

/* Returns one <svg> element with no XML declaration, so that it can also be put in HTML. Text is written as text, not
 * as outlines. */
char *strata_scene_to_svg (const StrataScene *self, double scale);
