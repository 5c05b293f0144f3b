/* The reader of folded stacks: text with a line such as "main;solve;step 42" for each stack. */
#include "readers/common/reader.h"
#include "base/error.h"
#include "base/input.h"
#include "base/text.h"
#include "readers/common/objects.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <unistd.h>

#define MAX_FILE_SIZE (4 * STRATA_GIB)
#define HEAD_SIZE (64 * STRATA_KIB)
#define MAX_TOTAL 1e18
/* Values with a fraction are kept in millionths. */
#define FRACTION_SCALE 1e-6
#define FIELDS                                                                                                         \
  (STRATA_FIELD_BIT (STRATA_FIELD_AMOUNT) | STRATA_FIELD_BIT (STRATA_FIELD_CATEGORY)                                   \
   | STRATA_FIELD_BIT (STRATA_FIELD_STACK))
#define ONLY_STACKS N_ ("Folded stacks have no single events. “strata record” records them.")

static const StrataCollector collector = { { [STRATA_KIND_CLOCK] = ONLY_STACKS,
                                             [STRATA_KIND_IO] = ONLY_STACKS,
                                             [STRATA_KIND_HEAP] = ONLY_STACKS,
                                             [STRATA_KIND_WAIT] = ONLY_STACKS,
                                             [STRATA_KIND_TRACE] = ONLY_STACKS } };

typedef struct
{
  const char *start;
  const char *end;
} Text;

typedef struct
{
  guint n_sound;
  guint n_garbled;
  guint first_garbled; /* the number of that line */
  guint n_with_two_values;
  guint n_results; /* lines like "read(3) = 5", as a tracer writes them */
  gboolean has_callers;
  gboolean has_fractions;
  double total;
} Survey;

static Text
trim (Text text)
{
  while (text.start < text.end && g_ascii_isspace (*text.start))
    text.start++;
  while (text.end > text.start && g_ascii_isspace (text.end[-1]))
    text.end--;
  return text;
}

static gboolean
is_line_end (char c)
{
  return c == '\n' || c == '\r';
}

static Text
take_line (Text *rest)
{
  Text line = { rest->start, rest->start };

  while (line.end < rest->end && !is_line_end (*line.end))
    line.end++;
  rest->start = line.end + (line.end < rest->end);
  rest->start += rest->start < rest->end && line.end[0] == '\r' && line.end[1] == '\n';
  return trim (line);
}

/* Takes the part up to the next @separator off @rest. */
static Text
take_until (Text *rest, char separator)
{
  const char *found = memchr (rest->start, separator, rest->end - rest->start);
  Text part = { rest->start, found != NULL ? found : rest->end };

  rest->start = found != NULL ? found + 1 : rest->end;
  return trim (part);
}

/* Takes the number off the end of a line. Returns a text without a start if there is none. */
static Text
take_value (Text *line)
{
  Text value = { line->end, line->end };
  char *parsed;

  while (value.start > line->start && !g_ascii_isspace (value.start[-1]))
    value.start--;
  if (value.start == line->start || !g_ascii_isdigit (*value.start)
      || memchr (value.start, 'x', value.end - value.start) != NULL)
    return (Text){ NULL };
  if (!isfinite (g_ascii_strtod (value.start, &parsed)) || parsed != value.end)
    return (Text){ NULL };
  *line = trim ((Text){ line->start, value.start });
  return value;
}

/* The same for a whole line, which is garbled if it has a NUL. */
static Text
take_count (Text *line)
{
  return memchr (line->start, '\0', line->end - line->start) == NULL ? take_value (line) : (Text){ NULL };
}

/* A name can start with "#", so only what is no stack can be a comment. */
static gboolean
is_remark (Text line)
{
  return line.start == line.end
         || (line.start[0] == '#'
             && (line.end - line.start == 1 || line.start[1] == ' ' || take_value (&line).start == NULL));
}

/* The text must be followed by a NUL. */
static Survey
survey_lines (Text rest)
{
  Survey survey = { 0 };

  for (guint number = 1; rest.start < rest.end; number++)
    {
      Text line = take_line (&rest);

      if (is_remark (line))
        continue;

      Text value = take_count (&line);
      if (value.start == NULL)
        {
          survey.first_garbled = survey.n_garbled++ == 0 ? number : survey.first_garbled;
          continue;
        }

      double amount = g_ascii_strtod (value.start, NULL);
      survey.n_sound++;
      survey.total += amount;
      survey.has_fractions |= amount != floor (amount);
      survey.has_callers |= memchr (line.start, ';', line.end - line.start) != NULL;
      survey.n_results += line.end - line.start > 1 && line.end[-1] == '=' && line.end[-2] == ' ';
      survey.n_with_two_values += take_value (&line).start != NULL;
    }
  return survey;
}

/* Other text can have lines that end in a number too, so most lines must, and either they or the name must say more. */
static gboolean
recognize (const char *path)
{
  g_autofree char *head = g_malloc0 (HEAD_SIZE + 1);
  g_autofree char *name = g_ascii_strdown (path, -1);
  guint64 size;
  int fd = strata_input_open (path, &size, NULL);

  if (fd < 0)
    return FALSE;

  gsize length = strata_input_read (fd, 0, head, HEAD_SIZE);
  close (fd);

  gboolean has_name = g_str_has_suffix (name, ".folded") || g_str_has_suffix (name, ".collapsed");
  while (size > HEAD_SIZE && length > 0 && !is_line_end (head[length - 1]))
    length--;
  if (size > HEAD_SIZE && length == 0)
    return has_name;

  Survey survey = survey_lines ((Text){ head + strata_text_measure_bom (head), head + length });
  return has_name ? survey.n_sound > 0 : survey.has_callers && survey.n_sound > survey.n_garbled + 2 * survey.n_results;
}

/* The tools of FlameGraph mark the kernel's frames with "_[k]", and inlined calls with "_[i]". */
static guint32
add_frame (StrataProfile *profile, StrataObjects *objects, char *name, guint32 stack)
{
  gboolean is_kernel = g_str_has_suffix (name, "_[k]");
  StrataFrame frame = { is_kernel ? strata_objects_add_kernel_group (objects, "[kernel.kallsyms]")
                                  : strata_objects_add_group (objects, "[program]") };

  if (g_str_has_suffix (name, "_[i]") && stack != STRATA_EMPTY_STACK)
    frame.scope = STRATA_SCOPE_INLINED;
  if (is_kernel || g_str_has_suffix (name, "_[i]") || g_str_has_suffix (name, "_[j]"))
    name[strlen (name) - strlen ("_[k]")] = '\0';
  frame.function = strata_profile_intern (profile, *name != '\0' ? name : "<Unknown>");
  return strata_profile_add_frame (profile, &frame);
}

static guint32
add_stack (StrataProfile *profile, StrataObjects *objects, GHashTable *frames, Text line, GString *name)
{
  guint32 stack = STRATA_EMPTY_STACK;

  while (line.start < line.end)
    {
      Text part = take_until (&line, ';');

      g_string_append_len (g_string_truncate (name, 0), part.start, part.end - part.start);

      guint frame = GPOINTER_TO_UINT (g_hash_table_lookup (frames, name->str));
      if (frame == 0)
        {
          char *key = g_strdup (name->str);

          frame = add_frame (profile, objects, name->str, stack) + 1;
          g_hash_table_insert (frames, key, GUINT_TO_POINTER (frame));
        }
      stack = strata_profile_add_stack (profile, stack, frame - 1);
    }
  return stack;
}

static void
add_values (StrataLoad *load, guint32 run, Text rest, gboolean has_fractions)
{
  StrataProfile *profile = load->profile;
  const StrataMetric *metric = strata_profile_ensure_own_metric (
      profile, STRATA_KIND_VALUE, has_fractions ? "weight" : "count",
      has_fractions ? STRATA_UNIT_OTHER : STRATA_UNIT_COUNT, has_fractions ? FRACTION_SCALE : 0);
  g_autoptr (StrataChunkBuilder) builder = strata_chunk_builder_new (
      strata_profile_ensure_events (profile, STRATA_KIND_VALUE, FIELDS)->chunks, profile->processes->len - 1, FIELDS);
  g_autoptr (GHashTable) frames = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) name = g_string_new (NULL);
  StrataObjects *objects = strata_objects_new (profile, run, NULL);

  strata_profile_set_measured (profile, builder->process, strata_profile_get_metric_index (profile, metric), TRUE);
  strata_progress_expect (load->progress, rest.end - rest.start);
  while (rest.start < rest.end && !g_cancellable_is_cancelled (load->cancellable))
    {
      const char *start = rest.start;
      Text line = take_line (&rest);
      Text value = !is_remark (line) ? take_count (&line) : (Text){ NULL };
      char *digits_end;

      strata_progress_advance (load->progress, rest.start - start);
      if (value.start == NULL)
        continue;

      /* A whole number may have more digits than a double holds. */
      gint64 amount = (gint64) g_ascii_strtoull (value.start, &digits_end, 10);
      if (has_fractions || digits_end != value.end)
        amount = llround (g_ascii_strtod (value.start, NULL) / (has_fractions ? FRACTION_SCALE : 1));
      strata_chunk_builder_set (builder, STRATA_FIELD_AMOUNT, amount);
      strata_chunk_builder_set (builder, STRATA_FIELD_CATEGORY, metric->first_category);
      strata_chunk_builder_set (builder, STRATA_FIELD_STACK, add_stack (profile, objects, frames, line, name));
      strata_chunk_builder_next (builder);
    }
  strata_chunk_builder_flush (builder);
  strata_objects_free (objects);
}

static gboolean
check_survey (const Survey *survey, const char *name, GError **error)
{
  if (survey->n_with_two_values == survey->n_sound && survey->n_sound > 1)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_FORMAT,
                 _ ("Every line of “%s” ends in two numbers. They may be the counts of two runs, or the first may end "
                    "a function's name. Open each run's own file, or take the numbers out of the names."),
                 name);
  else if (survey->total / (survey->has_fractions ? FRACTION_SCALE : 1) > MAX_TOTAL)
    g_set_error (error, STRATA_ERROR, STRATA_ERROR_LIMIT,
                 _ ("The values in “%s” add up to more than the limit of 10^18, or of 10^12 if they have fractions."),
                 name);
  else
    return TRUE;
  return FALSE;
}

static gboolean
read_stacks (StrataLoad *load, const char *path, const char *name, GError **error)
{
  StrataProfile *profile = load->profile;
  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) bytes = strata_input_load (path, MAX_FILE_SIZE, &cause);

  if (bytes == NULL)
    {
      g_set_error (error, cause->domain, cause->code, _ ("Cannot read “%s”: %s."), name, cause->message);
      return FALSE;
    }

  const char *data = g_bytes_get_size (bytes) > 0 ? g_bytes_get_data (bytes, NULL) : "";
  Text text = { data + strata_text_measure_bom (data), data + g_bytes_get_size (bytes) };
  Survey survey = survey_lines (text);
  if (!check_survey (&survey, name, error))
    return FALSE;

  guint32 run = strata_load_add_run (load, path, name);
  const char *title = strata_profile_get_run (profile, run)->name;
  if (load->runs_only)
    return TRUE;
  g_array_append_vals (profile->processes,
                       &(StrataProcess){ run, STRATA_NONE, profile->processes->len + 1, 0, title, title,
                                         .experiment = title, .first_sample = profile->samples->len,
                                         .collector = &collector },
                       1);
  strata_profile_add_fact (profile, profile->processes->len - 1, "format", _ ("Format"), _ ("Folded stacks"));
  add_values (load, run, text, survey.has_fractions);
  if (survey.n_garbled > 0)
    strata_warnings_add (profile->warnings, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "file-garbled",
                         _ ("%s: Lines that do not end in a space and a count are left out, so totals may be too low. "
                            "There are %u, and the first is line %u."),
                         name, survey.n_garbled, survey.first_garbled);
  return !g_cancellable_set_error_if_cancelled (load->cancellable, error);
}

const StrataReader strata_folded_reader = { recognize, read_stacks };
