#include "record/closing-messages.h"

#include "base/text.h"
#include "format/obstacles.h"

#include <glib/gi18n-lib.h>

#define MAX_NAMES 5

static void
show (const StrataSession *session, char *message)
{
  session->options->show_message (message);
  g_free (message);
}

static char *
dup_program_name (const StrataImage *image)
{
  g_autofree char *word = g_strndup (image->command, strcspn (image->command, " "));
  g_autofree char *name = g_path_get_basename (word);

  return strata_text_from_bytes (name);
}

void
strata_report_survivors (StrataSession *session, gint64 time)
{
  g_autoptr (GString) names = g_string_new (NULL);
  guint n_left = 0;

  for (guint i = 0; i < session->images->len; i++)
    {
      StrataImage *image = session->images->pdata[i];

      if (strata_session_find_image (session, image->pid) != image)
        continue;

      g_autofree char *name = dup_program_name (image);
      strata_image_note (image, STRATA_NOTE_OUTLIVES, time, 0, NULL);
      if (++n_left <= MAX_NAMES)
        g_string_append_printf (names, "%s%s (%d)", n_left > 1 ? ", " : "", name, image->pid);
      else if (n_left == MAX_NAMES + 1)
        g_string_append (names, ", …");
    }
  if (n_left > 0)
    show (session, g_strdup_printf (ngettext ("%u process outlives the command, and is recorded only up to here: %s. "
                                              "--follow waits for it.",
                                              "%u processes outlive the command, and are recorded only up to here: %s. "
                                              "--follow waits for them.",
                                              n_left),
                                    n_left, names->str));
}

static StrataObstacle
get_obstacle_to_library (const StrataImage *image)
{
  if (image->is_announced)
    return image->untraced == STRATA_OBSTACLE_SECCOMP ? image->untraced : STRATA_OBSTACLE_UNKNOWN;
  return image->session->library != NULL && (image->traits & STRATA_TRAIT_STATIC) ? STRATA_OBSTACLE_STATIC
                                                                                  : image->untraced;
}

void
strata_report_gaps (StrataSession *session)
{
  guint64 n_lost = session->ring->channel->lost;
  guint untraced = 1 << STRATA_OBSTACLE_UNKNOWN, unsampled = untraced;

  for (guint i = 0; i < session->images->len; i++)
    {
      const StrataImage *image = session->images->pdata[i];
      StrataObstacle obstacle = get_obstacle_to_library (image);
      gboolean is_new = !(untraced >> obstacle & 1), lacks_stacks = !(unsampled >> image->unsampled & 1);
      g_autofree char *name = is_new || lacks_stacks ? dup_program_name (image) : NULL;

      if (is_new)
        show (session, strata_describe_untraced (name, obstacle));
      if (lacks_stacks)
        show (session, strata_describe_unsampled (name, image->unsampled));
      untraced |= 1 << obstacle;
      unsampled |= 1 << image->unsampled;
    }
  if (session->has_hidden_waits)
    session->options->show_message (
        _ ("The kernel would not show why some threads waited, so their waits read Sleep and have no stack."));
  if (n_lost > 0)
    show (session,
          g_strdup_printf (ngettext ("%lu event was lost.", "%lu events were lost.", n_lost), (gulong) n_lost));
}
