#include "chart/scene/labels.h"

/* Each round keeps one more differing character in the labels that still look the same. */
#define MAX_DIFFERENCES 6
/* Up to this many characters of the word on each side of a difference are kept before the label's start and end are. */
#define MAX_WORD_CONTEXT 8

typedef struct
{
  StrataLabel *label;
  glong differences[MAX_DIFFERENCES]; /* the positions of the characters to keep */
  guint n_differences;
} Entry;

/* The characters of a label that are kept so far. An ellipsis stands for each run of the others. */
typedef struct
{
  StrataFont font;
  const gunichar *characters;
  glong length;
  guint8 *kept;
  glong n_kept;
  double ellipsis;
  double room;
} Excerpt;

static gboolean
is_left_out (const Excerpt *self, glong at)
{
  return at >= 0 && at < self->length && !self->kept[at];
}

/* Keeps the character at @at. Returns FALSE if there is no such character, or no room for it. */
static gboolean
keep (Excerpt *self, glong at)
{
  if (!is_left_out (self, at))
    return at >= 0 && at < self->length;

  int new_gaps = is_left_out (self, at - 1) + is_left_out (self, at + 1) - 1;
  double cost = strata_font_measure_character (self->font, self->characters[at]) + new_gaps * self->ellipsis;
  if (cost > self->room)
    return FALSE;
  self->room -= cost;
  self->kept[at] = TRUE;
  self->n_kept++;
  return TRUE;
}

static void
keep_word (Excerpt *self, glong from, int direction)
{
  for (glong at = from + direction; ABS (at - from) <= MAX_WORD_CONTEXT && at >= 0 && at < self->length;
       at += direction)
    if (!g_unichar_isalnum (self->characters[at]) || !keep (self, at))
      return;
}

/* Keeps more characters at the start, at the end and around the first difference, in turns, until the room is used
 * up. */
static void
keep_context (Excerpt *self, glong difference, StrataShorten shorten)
{
  struct
  {
    glong at;
    int direction;
  } edges[] = { { 0, 1 }, { difference, 1 }, { difference, -1 }, { self->length - 1, -1 } };
  guint n_edges = G_N_ELEMENTS (edges) - (shorten == STRATA_SHORTEN_END);

  for (glong n_before = -1; self->n_kept > n_before;)
    {
      n_before = self->n_kept;
      for (guint i = 0; i < n_edges; i++)
        {
          while (edges[i].at >= 0 && edges[i].at < self->length && self->kept[edges[i].at])
            edges[i].at += edges[i].direction;
          keep (self, edges[i].at);
        }
    }
}

static void
shorten_around_differences (const Entry *entry, GStringChunk *strings)
{
  StrataLabel *label = entry->label;
  glong length;
  g_autofree gunichar *characters = g_utf8_to_ucs4_fast (label->whole, -1, &length);
  g_autofree guint8 *kept = g_new0 (guint8, length);
  double ellipsis = strata_font_measure (label->font, STRATA_ELLIPSIS);
  Excerpt excerpt = { label->font, characters, length, kept, 0, ellipsis, label->width - ellipsis };

  for (guint i = 0; i < entry->n_differences; i++)
    keep (&excerpt, entry->differences[i]);
  for (guint i = 0; i < entry->n_differences; i++)
    {
      keep_word (&excerpt, entry->differences[i], 1);
      keep_word (&excerpt, entry->differences[i], -1);
    }
  keep_context (&excerpt, entry->differences[0], label->shorten);
  if (excerpt.n_kept < STRATA_MIN_READABLE_LENGTH)
    return;

  g_autoptr (GString) text = g_string_new (NULL);
  for (glong at = 0; at < length; at++)
    if (kept[at])
      g_string_append_unichar (text, characters[at]);
    else if (at == 0 || kept[at - 1])
      g_string_append (text, STRATA_ELLIPSIS);
  label->shown = g_string_chunk_insert (strings, text->str);
}

/* Returns the position of the first character in which @text differs from @other, or that of its last character if
 * @text is a prefix of @other. */
static glong
find_difference (const char *text, const char *other)
{
  glong at = 0;

  for (; g_utf8_get_char (text) == g_utf8_get_char (other) && *g_utf8_next_char (text) != '\0'; at++)
    {
      text = g_utf8_next_char (text);
      other = g_utf8_next_char (other);
    }
  return at;
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  const StrataLabel *first = ((const Entry *) a)->label, *second = ((const Entry *) b)->label;
  int order = strcmp (first->shown, second->shown);

  return order != 0 ? order : strcmp (first->whole, second->whole);
}

/* Returns the end of the run of entries from @start that have the same shown text, or with @whole, the same whole
 * text. */
static guint
find_run_end (const Entry *entries, guint start, guint end, gboolean whole)
{
  const StrataLabel *first = entries[start].label;

  while (start < end
         && (whole ? g_str_equal (entries[start].label->whole, first->whole)
                   : g_str_equal (entries[start].label->shown, first->shown)))
    start++;
  return start;
}

/* The entries have the same shown text and are sorted by their whole text, so the most similar label to each is a
 * neighbor. Returns FALSE if they are all the same label. */
static gboolean
shorten_alike_entries (Entry *entries, guint n_entries, GStringChunk *strings)
{
  if (find_run_end (entries, 0, n_entries, TRUE) == n_entries)
    return FALSE;

  for (guint start = 0, end; start < n_entries; start = end)
    {
      const char *whole = entries[start].label->whole;

      end = find_run_end (entries, start, n_entries, TRUE);

      glong before = start > 0 ? find_difference (whole, entries[start - 1].label->whole) : 0;
      glong after = end < n_entries ? find_difference (whole, entries[end].label->whole) : 0;
      for (Entry *entry = &entries[start]; entry < &entries[end]; entry++)
        {
          g_assert (entry->n_differences < MAX_DIFFERENCES);
          entry->differences[entry->n_differences++] = MAX (before, after);
          shorten_around_differences (entry, strings);
        }
    }
  return TRUE;
}

void
strata_labels_tell_apart (StrataLabel *labels, guint n_labels, GStringChunk *strings)
{
  g_autofree Entry *entries = g_new0 (Entry, n_labels + 1);
  gboolean has_changed = TRUE;

  for (guint i = 0; i < n_labels; i++)
    entries[i].label = &labels[i];
  for (guint round = 0; round < MAX_DIFFERENCES && has_changed; round++)
    {
      has_changed = FALSE;
      qsort (entries, n_labels, sizeof *entries, compare_entries);
      for (guint start = 0, end; start < n_labels; start = end)
        {
          end = find_run_end (entries, start, n_labels, FALSE);
          has_changed |= shorten_alike_entries (entries + start, end - start, strings);
        }
    }
}
