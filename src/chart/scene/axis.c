#include "chart/scene/axis.h"

#include "base/units.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MINUTE (60 * STRATA_SECOND)
#define HOUR (60 * MINUTE)

/* The least of 1, 2, 5, 10, 20 … that is at least @step. */
static double
round_step (double step)
{
  double power = pow (10, floor (log10 (step))), rest = step / power;

  return power * (rest <= 1 ? 1 : rest <= 2 ? 2 : rest <= 5 ? 5 : 10);
}

static void
choose_unit (StrataScale *scale, StrataUnit unit, double size)
{
  static const char *const prefixes[] = { NULL, "k", "M", "G", "T", "P" };
  guint power = 0;

  if (unit == STRATA_UNIT_BYTES || unit == STRATA_UNIT_NS || unit == STRATA_UNIT_TIME)
    {
      StrataMultiple multiple = strata_unit_choose_multiple (unit == STRATA_UNIT_TIME ? STRATA_UNIT_NS : unit, size);

      scale->divisor = (double) multiple.size;
      scale->suffix = multiple.symbol;
      return;
    }

  if (unit == STRATA_UNIT_PERCENT || size < 1e4)
    size = 0;
  for (scale->divisor = 1; power + 1 < G_N_ELEMENTS (prefixes) && size >= scale->divisor * 1000; power++)
    scale->divisor *= 1000;
  scale->suffix = unit == STRATA_UNIT_PERCENT ? "%" : prefixes[power];
}

StrataScale
strata_scale_fit (StrataUnit unit, double low, double high, double n_steps)
{
  gboolean is_whole = unit != STRATA_UNIT_OTHER && unit != STRATA_UNIT_RATIO && unit != STRATA_UNIT_PERCENT;
  StrataScale scale = { 0 };

  low = isfinite (low) ? MIN (low, 0) : 0;
  high = isfinite (high) ? MAX (high, 0) : 0;
  if (high - low < 1e-100)
    high = 1;
  choose_unit (&scale, unit, MAX (high, -low));
  scale.step = round_step ((high - low) / scale.divisor / MAX (n_steps, 1)) * scale.divisor;
  if (is_whole)
    scale.step = MAX (scale.step, 1);
  scale.low = floor (low / scale.step) * scale.step;
  scale.high = ceil (high / scale.step - 1e-9) * scale.step;
  return scale;
}

StrataScale
strata_scale_fit_column (const StrataColumn *column, double low, double high, double n_steps)
{
  StrataUnit unit = column->unit;
  double factor = strata_unit_adopt (&unit, column->unit_name);
  StrataScale ours = strata_scale_fit (unit, low * factor, high * factor, n_steps);

  return (StrataScale){ ours.low / factor, ours.high / factor, ours.step / factor, ours.divisor / factor, ours.suffix };
}

double
strata_scale_get_fraction (const StrataScale *self, double value)
{
  return (value - self->low) / (self->high - self->low);
}

char *
strata_scale_format (const StrataScale *self, double value)
{
  double precision = self->precision > 0 ? self->precision : self->step;
  int decimals = (int) fmax (ceil (-log10 (precision / self->divisor) - 1e-9), 0);

  if (fabs (value) < self->step / 1000)
    return g_strdup ("0");

  double number = value / self->divisor;
  g_autofree char *digits = decimals > 9 || fabs (number) >= 1e12 ? g_strdup_printf ("%g", number)
                                                                  : g_strdup_printf ("%'.*f", decimals, number);
  return g_strjoin (" ", digits, self->suffix, NULL);
}

double
strata_scale_measure (const StrataScale *self)
{
  g_autofree char *low = strata_scale_format (self, self->low), *high = strata_scale_format (self, self->high);

  return ceil (fmax (strata_font_measure (STRATA_FONT_SMALL, low), strata_font_measure (STRATA_FONT_SMALL, high)))
         + STRATA_TICK_GAP + 4;
}

static guint
count_steps (const StrataScale *scale)
{
  return (guint) ((scale->high - scale->low) / scale->step + 1e-6);
}

void
strata_axis_draw_left (StrataScene *scene, const StrataScale *scale, StrataBox plot, double width)
{
  for (guint i = 0, n = count_steps (scale); i <= n; i++)
    {
      double value = scale->low + i * scale->step;
      double y = round (plot.y + plot.height * (1 - strata_scale_get_fraction (scale, value)));
      g_autofree char *label = strata_scale_format (scale, value);

      strata_scene_add_box (scene, (StrataBox){ plot.x, y, plot.width, 1 },
                            g_str_equal (label, "0") ? scene->palette->rule : scene->palette->grid);
      strata_scene_add_text (scene, (StrataBox){ plot.x - width, y - 8, width - STRATA_TICK_GAP, 16 }, label,
                             (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text, 1 });
    }
}

/* Centers the label on its tick, unless that would put part of it outside the scene. */
static void
draw_tick_label (StrataScene *scene, double x, double y, const char *label)
{
  double width = strata_font_measure (STRATA_FONT_SMALL, label) + 4;

  strata_scene_add_text (scene, (StrataBox){ fmax (fmin (x - width / 2, scene->width - width), 0), y, width, 16 },
                         label, (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text, 0.5 });
}

void
strata_axis_draw_bottom (StrataScene *scene, const StrataScale *scale, StrataBox plot)
{
  for (guint i = 0, n = count_steps (scale); i <= n; i++)
    {
      double value = scale->low + i * scale->step;
      double x = round (plot.x + plot.width * strata_scale_get_fraction (scale, value));
      g_autofree char *label = strata_scale_format (scale, value);

      strata_scene_add_box (scene, (StrataBox){ x - 1, plot.y, 1, plot.height + 4 },
                            g_str_equal (label, "0") ? scene->palette->rule : scene->palette->grid);
      draw_tick_label (scene, x, plot.y + plot.height + 6, label);
    }
}

static gint64
round_time_step (double step)
{
  static const gint64 clock_steps[] = { 30 * STRATA_SECOND, MINUTE, 2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 15 * MINUTE,
                                        30 * MINUTE,        HOUR,   2 * HOUR,   3 * HOUR,   6 * HOUR,    12 * HOUR };

  if (step <= 20.0 * STRATA_SECOND)
    return llround (round_step (fmax (step, 1)));
  for (guint i = 0; i < G_N_ELEMENTS (clock_steps); i++)
    if ((double) clock_steps[i] >= step)
      return clock_steps[i];
  return llround (round_step (step / (24.0 * HOUR))) * 24 * HOUR;
}

static char *
format_moment (gint64 time, gint64 step, gint64 last)
{
  int hours = (int) (time / HOUR), minutes = (int) (time % HOUR / MINUTE);
  StrataScale scale = { .step = (double) step };

  if (step >= MINUTE && time > 0)
    return hours == 0     ? g_strdup_printf (_ ("%d min"), minutes)
           : minutes == 0 ? g_strdup_printf (_ ("%d h"), hours)
                          : g_strdup_printf (_ ("%d h %d min"), hours, minutes);
  choose_unit (&scale, STRATA_UNIT_TIME, (double) last);
  return strata_scale_format (&scale, (double) time);
}

/* The smallest round step whose labels do not touch. */
static gint64
choose_time_step (StrataRange time, double width)
{
  double ns_per_pixel = (double) (time.end - time.start) / MAX (width, 1);
  gint64 step = round_time_step (ns_per_pixel * 70);
  g_autofree char *longest = format_moment (time.end, step, time.end);

  return round_time_step (ns_per_pixel * fmax (70, strata_font_measure (STRATA_FONT_SMALL, longest) + 24));
}

void
strata_axis_draw_time (StrataScene *scene, StrataBox ruler, StrataBox plot)
{
  StrataRange time = scene->time;
  gint64 step = choose_time_step (time, scene->plot.width);
  gboolean is_below = ruler.y > plot.y;
  double edge = is_below ? ruler.y : ruler.y + ruler.height - 1;

  strata_scene_add_box (scene, (StrataBox){ scene->plot.x, edge, scene->plot.width, 1 }, scene->palette->rule);
  for (gint64 tick = (MAX (time.start, 0) + step - 1) / step * step; tick <= time.end; tick += step)
    {
      double x = fmin (round (strata_scene_time_to_x (scene, tick)), scene->plot.x + scene->plot.width - 1);
      g_autofree char *label = format_moment (tick, step, time.end);

      strata_scene_add_box (scene, (StrataBox){ x, plot.y, 1, plot.height }, scene->palette->grid);
      strata_scene_add_box (scene, (StrataBox){ x, is_below ? edge : edge - 3, 1, 4 }, scene->palette->rule);
      draw_tick_label (scene, x, is_below ? edge + 4 : edge - 20, label);
    }
}

void
strata_axis_draw_title (StrataScene *scene, StrataBox *box, double indent, const char *title)
{
  StrataBox line = strata_box_cut_bottom (box, STRATA_LINE_HEIGHT);

  strata_box_cut_left (&line, indent);
  strata_scene_add_text (scene, line, title, (StrataTextStyle){ STRATA_FONT_SMALL, scene->palette->dim_text, 0.5 });
}

char *
strata_format_range (StrataRange range)
{
  gint64 length = range.end - range.start;
  g_autofree char *start = strata_format_time (range.start, length > 0 ? length / 50 : 1000);
  g_autofree char *end = strata_format_time (range.end, length / 50);
  g_autofree char *duration = strata_format_value (STRATA_UNIT_NS, length);

  return length > 0 ? g_strdup_printf (_ ("%s to %s (%s)"), start, end, duration) : g_steal_pointer (&start);
}
