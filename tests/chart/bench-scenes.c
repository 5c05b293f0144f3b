/* Times the timeline's scenes on 10 million I/O calls of 1,000 threads, while zooming, panning and scrolling. */
#include "chart/catalog.h"
#include "chart/scene/image.h"
#include "scenes.h"

#include <math.h>
#include <stdio.h>

#define N_THREADS 1000
#define N_EVENTS 10000000
#define RUN_LENGTH (100000 * MS)
#define N_FRAMES 41
/* A collector writes a block of each thread's events at a time. */
#define BLOCK 700

static StrataProfile *
generate (void)
{
  StrataProfile *profile = test_profile_new ();
  StrataFields fields = STRATA_FIELD_BIT (STRATA_FIELD_THREAD + 1) - 1;
  GPtrArray *chunks = strata_profile_ensure_events (profile, STRATA_KIND_IO, fields)->chunks;
  g_autoptr (StrataChunkBuilder) builder = strata_chunk_builder_new (chunks, 0, fields);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  const gint64 per_thread = N_EVENTS / N_THREADS, period = RUN_LENGTH / per_thread;

  strata_profile_get_run (profile, 0)->end = RUN_LENGTH;
  for (guint i = profile->threads->len; i < N_THREADS; i++)
    g_array_append_vals (profile->threads,
                         &(StrataThread){ .number = i + 1,
                                          .tid = 101 + i,
                                          .label = strata_profile_intern_printf (profile, "worker %u", i) },
                         1);
  for (gint64 first = 0; first < per_thread; first += BLOCK)
    for (guint thread = 0; thread < N_THREADS; thread++)
      for (gint64 i = first; i < MIN (first + BLOCK, per_thread); i++)
        {
          strata_chunk_builder_set (builder, STRATA_FIELD_TIME, (i + 1) * period);
          strata_chunk_builder_set (builder, STRATA_FIELD_DURATION, g_rand_int_range (rand, 1000, (gint32) period));
          strata_chunk_builder_set (builder, STRATA_FIELD_AMOUNT, 4096);
          strata_chunk_builder_set (builder, STRATA_FIELD_CATEGORY, g_rand_int_range (rand, 0, 2));
          strata_chunk_builder_set (builder, STRATA_FIELD_THREAD, thread);
          strata_chunk_builder_next (builder);
        }
  strata_chunk_builder_flush (builder);
  return profile;
}

static double
get_milliseconds_since (gint64 start)
{
  return (double) (g_get_monotonic_time () - start) / 1000;
}

static int
compare_times (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Each frame shows @zoom times the time of the one before, @pan of its length later, @scroll pixels lower. */
static void
animate (StrataChart *chart, const char *label, double length, double zoom, double pan, double scroll)
{
  double scenes[N_FRAMES], paints[N_FRAMES];

  for (guint i = 0; i < N_FRAMES; i++)
    {
      double shown = length * pow (zoom, i), start = (RUN_LENGTH - shown) * 0.3 + shown * pan * i;
      StrataViewport viewport = { 1400, 900, .time = { (gint64) start, (gint64) (start + shown) },
                                  .scroll = scroll * i };
      gint64 began = g_get_monotonic_time ();
      g_autoptr (StrataScene) scene = test_lay_out (chart, viewport);

      scenes[i] = get_milliseconds_since (began);
      cairo_surface_destroy (strata_scene_render (scene, 1, NULL));
      paints[i] = get_milliseconds_since (began) - scenes[i];
    }
  qsort (scenes, N_FRAMES, sizeof (double), compare_times);
  qsort (paints, N_FRAMES, sizeof (double), compare_times);
  printf ("  %-8s scene %5.1f ms (worst %5.1f, target 16), painting %5.1f ms (worst %5.1f)\n", label,
          scenes[N_FRAMES / 2], scenes[N_FRAMES - 1], paints[N_FRAMES / 2], paints[N_FRAMES - 1]);
}

int
main (void)
{
  g_autoptr (StrataProfile) profile = generate ();
  g_autoptr (StrataQuery) all = test_query_new (profile, NULL);
  g_autoptr (StrataChart) chart = test_chart_new (&strata_timeline_chart, all, NULL);

  printf ("Timeline of %d lanes and %d events at 1400x900, median of %d frames:\n", N_THREADS, N_EVENTS, N_FRAMES);
  strata_scene_unref (test_lay_out (chart, (StrataViewport){ 1400, 900 }));
  animate (chart, "zoom", RUN_LENGTH, 0.8, 0, 0);
  animate (chart, "pan", RUN_LENGTH / 3.0, 1, 0.02, 0);
  animate (chart, "scroll", RUN_LENGTH, 1, 0, 56);

  gint64 began = g_get_monotonic_time ();
  g_autoptr (StrataQuery) writes = test_query_new (profile, "OP == 'write'");
  g_autoptr (StrataChart) filtered = test_chart_new (&strata_timeline_chart, writes, NULL);
  g_autoptr (StrataScene) scene = test_lay_out (filtered, (StrataViewport){ 1400, 900 });
  cairo_surface_destroy (strata_scene_render (scene, 1, NULL));
  printf ("  new filter to painted picture %.1f ms (target 100)\n", get_milliseconds_since (began));
  return 0;
}
