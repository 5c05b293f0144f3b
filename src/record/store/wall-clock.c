#include "record/store/wall-clock.h"

#include "record/channel/ring.h"

#include <sys/timex.h>

#define N_READINGS 3

/* The quickest of a few readings is the one that nothing has interrupted. */
gint64
strata_measure_wall_offset (void)
{
  gint64 offset = 0, shortest = G_MAXINT64;

  for (guint i = 0; i < N_READINGS; i++)
    {
      gint64 before = strata_clock_now (), wall = strata_clock_read (CLOCK_REALTIME),
             length = strata_clock_now () - before;

      offset = length < shortest ? wall - before - length / 2 : offset;
      shortest = MIN (shortest, length);
    }
  return offset;
}

gint64
strata_get_wall_error (void)
{
  struct timex state = { 0 };

  return adjtimex (&state) >= 0 && !(state.status & STA_UNSYNC) ? MAX (state.maxerror, 1) * 1000 : 0;
}
