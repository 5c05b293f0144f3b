/* The colors of every chart. Colors that carry a meaning differ in lightness as well as hue, for color-blind
 * readers. */
#pragma once

#include "profile/metric.h"

/* 0xRRGGBBAA */
typedef guint32 StrataColor;

typedef struct
{
  StrataColor background;
  StrataColor text;
  StrataColor dim_text;
  StrataColor rule;  /* axes */
  StrataColor grid;  /* grid lines; translucent */
  StrataColor shade; /* the background of a lane; translucent */
  StrataColor accent;
  StrataColor neutral; /* data that is there for comparison, or did not change */
  StrataColor warning;
  StrataColor more;
  StrataColor less;
  StrataColor match;
  StrataColor leftover;
  gboolean dark;
  gboolean high_contrast;
} StrataPalette;

const StrataPalette *strata_palette_get (gboolean dark, gboolean high_contrast);
StrataColor strata_palette_get_state (const StrataPalette *self, StrataState state);
StrataColor strata_palette_get_category (const StrataPalette *self, StrataKind kind, guint category);
/* The color of the metric's events if they all have one, else the accent. @metric may be NULL. */
StrataColor strata_palette_get_metric (const StrataPalette *self, const StrataMetric *metric);
/* Depends on the name alone, so a function keeps its color across views and runs. Time that is in no function of the
 * program is gray. */
StrataColor strata_palette_get_function (const StrataPalette *self, const char *name);

/* Returns @from when @share is 0, @to when it is 1, and a mix in between. */
StrataColor strata_color_mix (StrataColor from, StrataColor to, double share);
StrataColor strata_color_with_alpha (StrataColor color, double alpha);
/* Near-black or white, whichever is easier to read on @background. */
StrataColor strata_color_for_text_on (StrataColor background);

/* Channel 0 is red and 3 is alpha; the result is from 0 to 1. */
static inline double
strata_color_get_channel (StrataColor color, guint channel)
{
  return (color >> (24 - 8 * channel) & 0xff) / 255.0;
}
