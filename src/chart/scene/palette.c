#include "chart/scene/palette.h"

#include "profile/frame-names.h"

#include <math.h>

static const StrataPalette light_palette = {
  .background = 0xffffffff,
  .text = 0x24262bff,
  .dim_text = 0x62666eff,
  .rule = 0xa9adb5ff,
  .grid = 0x00001018,
  .shade = 0x0000100b,
  .accent = 0x3584e4ff,
  .neutral = 0xc9ccd2ff,
  .warning = 0x9c5400ff,
  .more = 0xe0553dff,
  .less = 0x3d8bd9ff,
  .match = 0xf0b429ff,
  .leftover = 0xdcdee3ff,
};

static const StrataPalette dark_palette = {
  .background = 0x1e1e1eff,
  .text = 0xf0f0f2ff,
  .dim_text = 0xa8abb3ff,
  .rule = 0x6a6d75ff,
  .grid = 0xffffff1a,
  .shade = 0xffffff0d,
  .accent = 0x62a0eaff,
  .neutral = 0x55585fff,
  .warning = 0xf5c211ff,
  .more = 0xe8634cff,
  .less = 0x4a97e3ff,
  .match = 0xf0b429ff,
  .leftover = 0x44464cff,
  .dark = TRUE,
};

static gpointer
make_high_contrast (gpointer unused)
{
  static StrataPalette palettes[2];

  for (guint dark = 0; dark < 2; dark++)
    {
      StrataPalette *palette = &palettes[dark];

      *palette = dark ? dark_palette : light_palette;
      palette->dim_text = palette->rule = palette->text;
      palette->grid = strata_color_with_alpha (palette->text, 0.3);
      palette->high_contrast = TRUE;
    }
  return palettes;
}

const StrataPalette *
strata_palette_get (gboolean dark, gboolean high_contrast)
{
  static GOnce once = G_ONCE_INIT;

  if (high_contrast)
    return (const StrataPalette *) g_once (&once, make_high_contrast, NULL) + (dark != FALSE);
  return dark ? &dark_palette : &light_palette;
}

StrataColor
strata_palette_get_state (const StrataPalette *self, StrataState state)
{
  return strata_palette_get_category (self, STRATA_KIND_CLOCK, strata_state_to_activity (state));
}

StrataColor
strata_palette_get_category (const StrataPalette *self, StrataKind kind, guint category)
{
  const StrataCategory *known = strata_kind_get_category (kind, category);
  StrataThemeColors colors = known != NULL ? known->colors : strata_kinds[kind].colors;

  return self->dark ? colors.dark : colors.light;
}

StrataColor
strata_palette_get_metric (const StrataPalette *self, const StrataMetric *metric)
{
  if (metric == NULL)
    return self->accent;

  gboolean is_mixed = (metric->kind == STRATA_KIND_IO && metric->first_category != metric->last_category)
                      || strata_metric_spans_categories (metric);
  return is_mixed ? self->accent : strata_palette_get_category (self, metric->kind, metric->first_category);
}

static StrataColor
color_from_channels (const double *channels)
{
  StrataColor color = 0;

  for (guint i = 0; i < 4; i++)
    color = color << 8 | (StrataColor) lround (CLAMP (channels[i], 0, 1) * 255);
  return color;
}

/* Converts from the Oklab color space, in which equal lightness looks equal at every hue. */
static StrataColor
color_from_oklch (double lightness, double chroma, double hue)
{
  double a = chroma * cos (hue), b = chroma * sin (hue);
  double l = pow (lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  double m = pow (lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  double s = pow (lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
  double channels[] = {
    4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s,
    -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s,
    -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s,
    1,
  };

  for (guint i = 0; i < 3; i++)
    channels[i] = pow (MAX (channels[i], 0), 1 / 2.2);
  return color_from_channels (channels);
}

StrataColor
strata_palette_get_function (const StrataPalette *self, const char *name)
{
  if (g_str_equal (name, STRATA_FRAME_NOT_SAMPLED))
    return self->neutral;
  if (g_str_equal (name, STRATA_FRAME_OVERHEAD))
    return self->rule;

  /* The multiplication gives very different hues to names that differ only in their last letter. */
  guint32 hash = g_str_hash (name) * 0x9e3779b1U;
  double hue = (hash >> 16) / 65536.0 * 2 * G_PI, step = (hash >> 8 & 0xff) / 255.0;

  return color_from_oklch (self->dark ? 0.44 + 0.11 * step : 0.72 + 0.13 * step, 0.1, hue);
}

StrataColor
strata_color_mix (StrataColor from, StrataColor to, double share)
{
  double channels[4];

  for (guint i = 0; i < 4; i++)
    channels[i] = strata_color_get_channel (from, i) * (1 - share) + strata_color_get_channel (to, i) * share;
  return color_from_channels (channels);
}

StrataColor
strata_color_with_alpha (StrataColor color, double alpha)
{
  return (color & 0xffffff00) | (StrataColor) lround (alpha * 255);
}

StrataColor
strata_color_for_text_on (StrataColor background)
{
  static const double weights[] = { 0.2126, 0.7152, 0.0722 };
  double luminance = 0;

  for (guint i = 0; i < 3; i++)
    luminance += weights[i] * pow (strata_color_get_channel (background, i), 2.2);
  return luminance > 0.21 ? 0x17181cff : 0xffffffff;
}
