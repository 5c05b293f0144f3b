#include "chart/scene/palette.h"

#include <math.h>

/* Running is green, waiting for a lock vermilion, sleeping violet and waiting for a CPU yellow. Idle waiting fades
 * towards the background. */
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
  .lock_wait = 0xa3320bff,
  .counter = 0x8a8a2aff,
  .heap = 0x2a9db0ff,
  .leak = 0x8c2d5aff,
  .activities = {
    [STRATA_ACTIVITY_CPU] = 0x2fb089ff,
    [STRATA_ACTIVITY_USER] = 0x2fb089ff,
    [STRATA_ACTIVITY_SYSTEM] = 0x0b6650ff,
    [STRATA_ACTIVITY_TRAP] = 0xa5e0c5ff,
    [STRATA_ACTIVITY_TEXT_FAULT] = 0xc9a877ff,
    [STRATA_ACTIVITY_DATA_FAULT] = 0x8a6234ff,
    [STRATA_ACTIVITY_KERNEL_FAULT] = 0x503416ff,
    [STRATA_ACTIVITY_LOCK] = 0xe0641eff,
    [STRATA_ACTIVITY_LOCK_MUTEX] = 0xe0641eff,
    [STRATA_ACTIVITY_LOCK_CONDITION] = 0xf5bd9cff,
    [STRATA_ACTIVITY_LOCK_JOIN] = 0xf7dfd2ff,
    [STRATA_ACTIVITY_SLEEP] = 0xaea8e0ff,
    [STRATA_ACTIVITY_SLEEP_DISK] = 0x6247b8ff,
    [STRATA_ACTIVITY_SLEEP_PIPE] = 0x9582dbff,
    [STRATA_ACTIVITY_SLEEP_TIMER] = 0xcecbedff,
    [STRATA_ACTIVITY_SLEEP_CHILD] = 0xe3e1f3ff,
    [STRATA_ACTIVITY_WAIT_CPU] = 0xf5cf3dff,
    [STRATA_ACTIVITY_STOPPED] = 0x4d5159ff,
  },
  .operations = {
    [STRATA_OPERATION_READ] = 0x56b4e9ff,
    [STRATA_OPERATION_WRITE] = 0x1a56b0ff,
    [STRATA_OPERATION_OPEN] = 0x7d8594ff,
    [STRATA_OPERATION_CLOSE] = 0xb4bac4ff,
    [STRATA_OPERATION_OTHER] = 0xb3a58cff,
    [STRATA_OPERATION_SYNC] = 0xd874aeff,
    [STRATA_OPERATION_ERROR] = 0xb3001bff,
  },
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
  .lock_wait = 0xc4502bff,
  .counter = 0xb8b84aff,
  .heap = 0x3fb8ccff,
  .leak = 0xe68ab5ff,
  .activities = {
    [STRATA_ACTIVITY_CPU] = 0x3cc49aff,
    [STRATA_ACTIVITY_USER] = 0x3cc49aff,
    [STRATA_ACTIVITY_SYSTEM] = 0x168065ff,
    [STRATA_ACTIVITY_TRAP] = 0xa5e0c5ff,
    [STRATA_ACTIVITY_TEXT_FAULT] = 0xdcc298ff,
    [STRATA_ACTIVITY_DATA_FAULT] = 0xab7f4aff,
    [STRATA_ACTIVITY_KERNEL_FAULT] = 0x785428ff,
    [STRATA_ACTIVITY_LOCK] = 0xe86f2aff,
    [STRATA_ACTIVITY_LOCK_MUTEX] = 0xe86f2aff,
    [STRATA_ACTIVITY_LOCK_CONDITION] = 0x80492bff,
    [STRATA_ACTIVITY_LOCK_JOIN] = 0x523a2eff,
    [STRATA_ACTIVITY_SLEEP] = 0x6b64a8ff,
    [STRATA_ACTIVITY_SLEEP_DISK] = 0xb3a0ffff,
    [STRATA_ACTIVITY_SLEEP_PIPE] = 0x8572d1ff,
    [STRATA_ACTIVITY_SLEEP_TIMER] = 0x4a4673ff,
    [STRATA_ACTIVITY_SLEEP_CHILD] = 0x38364fff,
    [STRATA_ACTIVITY_WAIT_CPU] = 0xf5d650ff,
    [STRATA_ACTIVITY_STOPPED] = 0xc4c7ceff,
  },
  .operations = {
    [STRATA_OPERATION_READ] = 0x8ad2f7ff,
    [STRATA_OPERATION_WRITE] = 0x3578e0ff,
    [STRATA_OPERATION_OPEN] = 0xa5adbaff,
    [STRATA_OPERATION_CLOSE] = 0x6c727dff,
    [STRATA_OPERATION_OTHER] = 0x998c73ff,
    [STRATA_OPERATION_SYNC] = 0xe083b9ff,
    [STRATA_OPERATION_ERROR] = 0xff4d5eff,
  },
  .dark = TRUE,
};

const StrataPalette *
strata_palette_get (gboolean dark)
{
  return dark ? &dark_palette : &light_palette;
}

StrataColor
strata_palette_get_state (const StrataPalette *self, StrataState state)
{
  return self->activities[strata_state_to_activity (state)];
}

StrataColor
strata_palette_get_category (const StrataPalette *self, StrataKind kind, guint category)
{
  switch (kind)
    {
    case STRATA_KIND_CLOCK:
      return self->activities[category];
    case STRATA_KIND_IO:
      return self->operations[category];
    case STRATA_KIND_HEAP:
      {
        const StrataColor colors[STRATA_N_HEAP_EVENTS] = { self->heap, self->leak, self->neutral,
                                                           self->operations[STRATA_OPERATION_ERROR] };

        return colors[category];
      }
    case STRATA_KIND_WAIT:
      return self->lock_wait;
    case STRATA_KIND_COUNTER:
      return self->counter;
    default:
      return self->accent;
    }
}

StrataColor
strata_palette_get_metric (const StrataPalette *self, const StrataMetric *metric)
{
  if (metric == NULL)
    return self->accent;

  gboolean is_mixed = (metric->kind == STRATA_KIND_IO && metric->first_category != metric->last_category)
                      || (metric->kind == STRATA_KIND_CLOCK && g_str_equal (metric->id, "total"));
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
