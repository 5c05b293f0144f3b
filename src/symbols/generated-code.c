#include "symbols/generated-code.h"

#include "base/cursor.h"
#include "base/input.h"
#include "base/range-history.h"
#include "base/sort.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

#define MAX_FILE_SIZE (4 * STRATA_GIB)
#define DUMP_MAGIC 0x4a695444
#define DUMP_HEADER_SIZE 40
#define DUMP_RECORD_HEADER_SIZE 16
#define DUMP_HAS_OWN_CLOCK 1

enum
{
  DUMP_LOAD,
  DUMP_MOVE,
  DUMP_LINES,
};

typedef struct
{
  gint64 offset; /* in its function */
  const char *file;
  guint32 line;
} Line;

typedef struct
{
  gint64 moment;
  guint64 start;
  guint64 size;
  const char *name;
  guint32 first_line;
  guint32 n_lines;
  StrataRangeVersion version; /* with this and all earlier functions */
} Function;

struct _StrataGeneratedCode
{
  GArray *functions; /* by moment */
  GArray *lines;
  GStringChunk *strings;
  StrataRangeHistory ranges;
  StrataRangeVersion firsts; /* has the first function that came to each address */
  gboolean varies;
};

static gboolean
parse_map_line (StrataGeneratedCode *self, const char *line, gint64 moment)
{
  char *after_start, *name;
  Function function = { moment, g_ascii_strtoull (line, &after_start, 16) };

  function.size = g_ascii_strtoull (after_start, &name, 16);
  if (after_start == line || name == after_start || !g_ascii_isspace (*name))
    return FALSE;
  function.name = g_string_chunk_insert (self->strings, name + strspn (name, " \t"));
  g_array_append_val (self->functions, function);
  return TRUE;
}

/* Each line has a start and a size in hexadecimal, and a name. Returns FALSE if some line does not. */
static gboolean
parse_map (StrataGeneratedCode *self, const char *text, gsize size, StrataMomentKind moments)
{
  gboolean is_sound = TRUE;

  for (gsize at = strata_text_measure_bom (text), end; at < size; at = end + 1)
    {
      const char *newline = memchr (text + at, '\n', size - at);

      end = newline != NULL ? (gsize) (newline - text) : size;

      g_autofree char *line = g_strstrip (g_strndup (text + at, end - at));
      is_sound &= *line == '\0' || parse_map_line (self, line, moments == STRATA_MOMENT_IS_SIZE ? (gint64) at + 1 : 0);
    }
  return is_sound;
}

/* The lines of a function come before the function itself. */
static void
parse_dump_lines (StrataGeneratedCode *self, StrataCursor *body, Function *next)
{
  *next = (Function){ .start = strata_cursor_read_64 (body), .first_line = self->lines->len };
  for (guint64 n_left = strata_cursor_read_64 (body); n_left > 0 && body->left > 0; n_left--)
    {
      Line line = { (gint64) (strata_cursor_read_64 (body) - next->start) };

      line.line = strata_cursor_read_32 (body);
      strata_cursor_take (body, 1, 4);

      g_autofree char *file = strata_cursor_dup_text (body);
      const Line *previous = next->n_lines > 0 ? &g_array_index (self->lines, Line, self->lines->len - 1) : NULL;

      line.file = previous != NULL && g_str_equal (file, "\xff") ? previous->file
                                                                 : g_string_chunk_insert_const (self->strings, file);
      if (previous == NULL || line.offset >= previous->offset)
        next->n_lines = g_array_append_val (self->lines, line)->len - next->first_line;
    }
}

static void
parse_dump_code (StrataGeneratedCode *self, StrataCursor *body, gboolean is_move, gint64 moment,
                 const Function *with_lines, GHashTable *by_number)
{
  Function function = { 0 };

  /* The process, the thread, the address of a mapping, and for a move the old address. */
  strata_cursor_take (body, is_move ? 3 : 2, 8);

  guint64 start = strata_cursor_read_64 (body), size = strata_cursor_read_64 (body);
  gpointer number = GSIZE_TO_POINTER (strata_cursor_read_64 (body));
  guint known = GPOINTER_TO_UINT (g_hash_table_lookup (by_number, number));
  g_autofree char *name = strata_cursor_dup_text (body);

  if (body->has_overrun || (is_move && known == 0))
    return;
  if (is_move)
    function = g_array_index (self->functions, Function, known - 1);
  else
    {
      function = with_lines->start == start ? *with_lines : function;
      function.name = g_string_chunk_insert (self->strings, name);
    }
  function.moment = moment;
  function.start = start;
  function.size = size;
  g_hash_table_insert (by_number, number, GUINT_TO_POINTER (g_array_append_val (self->functions, function)->len));
}

static gboolean
parse_dump (StrataGeneratedCode *self, StrataCursor file, StrataMomentKind moments)
{
  g_autoptr (GHashTable) by_number = g_hash_table_new (NULL, NULL);
  gboolean has_times = !(strata_cursor_peek (file, 32, 8) & DUMP_HAS_OWN_CLOCK), is_sound = TRUE;
  gsize size = file.left;
  Function with_lines = { 0 };

  strata_cursor_take (&file, MAX (strata_cursor_peek (file, 8, 4), DUMP_HEADER_SIZE), 1);
  while (file.left > 0)
    {
      gint64 position = (gint64) (size - file.left) + 1;
      guint32 type = strata_cursor_read_32 (&file), length = strata_cursor_read_32 (&file);
      gint64 time = (gint64) strata_cursor_read_64 (&file);
      StrataCursor body = strata_cursor_take (&file, (guint64) length - DUMP_RECORD_HEADER_SIZE, 1);

      if (type == DUMP_LINES)
        parse_dump_lines (self, &body, &with_lines);
      else if (type == DUMP_LOAD || type == DUMP_MOVE)
        {
          parse_dump_code (self, &body, type == DUMP_MOVE,
                           moments == STRATA_MOMENT_IS_SIZE ? position
                           : has_times                      ? time
                                                            : 0,
                           &with_lines, by_number);
          with_lines = (Function){ 0 };
        }
      is_sound &= !body.has_overrun;
    }
  return is_sound && !file.has_overrun;
}

static StrataRangeVersion
assign (StrataGeneratedCode *self, StrataRangeVersion version, guint32 index)
{
  const Function *function = &g_array_index (self->functions, Function, index);

  return strata_range_history_assign (&self->ranges, version, function->start, function->start + function->size, index);
}

static void
index_functions (StrataGeneratedCode *self)
{
  Function *functions = (Function *) self->functions->data;
  guint n = self->functions->len;
  gboolean overlaps = FALSE;

  strata_sort_by_time (self->functions);
  for (guint i = 0; i < n; i++)
    {
      StrataRangeVersion before = i > 0 ? functions[i - 1].version : 0;
      guint64 free_until;

      overlaps |= strata_range_history_find (&self->ranges, before, functions[i].start, &free_until) != STRATA_NONE
                  || free_until - functions[i].start < functions[i].size;
      functions[i].version = assign (self, before, i);
    }
  self->varies = overlaps && functions[0].moment != functions[n - 1].moment;
  for (guint i = n; self->varies && i-- > 0;)
    self->firsts = assign (self, self->firsts, i);
}

StrataGeneratedCode *
strata_generated_code_read (const char *path, StrataMomentKind moments, StrataWarnings *warnings)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = strata_input_load (path, MAX_FILE_SIZE, &error);
  g_autofree char *shown = strata_text_from_bytes (path);

  if (bytes == NULL)
    {
      if (!g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        strata_warnings_add (warnings, STRATA_SEVERITY_WARNING, STRATA_ALL_KINDS, "code-map-unreadable",
                             _ ("Generated code has no names, because “%s” cannot be read: %s."), shown,
                             error->message);
      return NULL;
    }

  StrataGeneratedCode *self = g_new0 (StrataGeneratedCode, 1);
  StrataCursor file = { g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };

  self->functions = g_array_new (FALSE, FALSE, sizeof (Function));
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  self->strings = g_string_chunk_new (4096);
  file.is_swapped = strata_cursor_peek (file, 0, 4) != DUMP_MAGIC;
  if (file.left > 0
      && !(strata_cursor_peek (file, 0, 4) == DUMP_MAGIC
               ? parse_dump (self, file, moments)
               : parse_map (self, (const char *) file.at, file.left, moments)))
    strata_warnings_add (warnings, STRATA_SEVERITY_DAMAGE, STRATA_ALL_KINDS, "code-map-damaged",
                         _ ("“%s” is cut off or damaged, so some generated code may have no name."), shown);
  index_functions (self);
  return self;
}

void
strata_generated_code_free (StrataGeneratedCode *self)
{
  if (self == NULL)
    return;
  g_array_unref (self->functions);
  g_array_unref (self->lines);
  g_string_chunk_free (self->strings);
  strata_range_history_clear (&self->ranges);
  g_free (self);
}

gboolean
strata_generated_code_varies (const StrataGeneratedCode *self)
{
  return self->varies;
}

static const Function *
find_function (const StrataGeneratedCode *self, guint64 address, gint64 moment)
{
  const Function *functions = (const Function *) self->functions->data;
  gsize n = self->varies ? strata_count_at_most (&functions->moment, self->functions->len, sizeof *functions, moment)
                         : self->functions->len;
  guint32 index = strata_range_history_find (&self->ranges, n > 0 ? functions[n - 1].version : 0, address, NULL);

  if (index == STRATA_NONE)
    index = strata_range_history_find (&self->ranges, self->firsts, address, NULL);
  return index != STRATA_NONE ? &functions[index] : NULL;
}

StrataFrame
strata_generated_code_get_frame (const StrataGeneratedCode *self, StrataProfile *profile, guint32 object,
                                 guint64 address, gint64 moment)
{
  const Function *function = self != NULL ? find_function (self, address, moment) : NULL;

  if (function == NULL || *function->name == '\0')
    return (StrataFrame){ object, .function = strata_profile_intern (profile, STRATA_GENERATED_CODE) };

  StrataFrame frame = { object, .offset = address - function->start, strata_profile_intern (profile, function->name) };
  if (function->n_lines > 0)
    {
      const Line *lines = &g_array_index (self->lines, Line, function->first_line);
      gsize n = strata_count_at_most (&lines->offset, function->n_lines, sizeof *lines, (gint64) frame.offset);

      frame.file = strata_profile_intern_path (profile, lines[MAX (n, 1) - 1].file);
      frame.line = lines[MAX (n, 1) - 1].line;
    }
  return frame;
}
