#include "symbols/generated-code.h"

#include "base/cursor.h"
#include "base/input.h"
#include "base/range-history.h"
#include "base/sort.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

#define MAX_FILE_SIZE (4 * STRATA_GIB)
#define MAX_ANCESTORS 64
#define DUMP_MAGIC 0x4a695444
#define DUMP_HEADER_SIZE 40
#define DUMP_RECORD_HEADER_SIZE 16
#define DUMP_HAS_OWN_CLOCK 1
/* V8 has this in the padding of the header. It adds the size of an ELF header to the address of each line. */
#define V8_MARK 0xdeadbeef
#define V8_LINE_SHIFT 64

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
  const StrataGeneratedCode *parent;
  gint64 fork_moment;
};

/* Moves past a hexadecimal number and the blanks that must follow it. */
static gboolean
parse_number (const char **text, guint64 *number)
{
  char *end;

  *number = g_ascii_strtoull (*text, &end, 16);
  if (!g_ascii_isxdigit (**text) || *number == G_MAXUINT64 || (*end != ' ' && *end != '\t'))
    return FALSE;
  *text = end + strspn (end, " \t");
  return TRUE;
}

static gboolean
parse_map_line (StrataGeneratedCode *self, const char *line, gint64 moment)
{
  Function function = { moment };

  if (!parse_number (&line, &function.start) || !parse_number (&line, &function.size)
      || function.size > G_MAXUINT64 - function.start)
    return FALSE;
  function.name = g_string_chunk_insert (self->strings, line);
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
      is_sound &= memchr (text + at, '\0', end - at) == NULL;
      is_sound &= *line == '\0' || parse_map_line (self, line, moments == STRATA_MOMENT_IS_SIZE ? (gint64) at + 1 : 0);
    }
  return is_sound;
}

static gboolean
is_plain_text (const char *text)
{
  for (const char *at = text; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at))
      return FALSE;
  return *text != '\0' && g_utf8_validate (text, -1, NULL);
}

/* The lines of a function come before the function itself. Returns FALSE if they are damaged. */
static gboolean
parse_dump_lines (StrataGeneratedCode *self, StrataCursor body, gboolean is_v8, Function *next)
{
  Function function = { .start = strata_cursor_read_64 (&body), .first_line = self->lines->len };

  *next = (Function){ 0 };
  for (guint64 n_left = strata_cursor_read_64 (&body); n_left > 0; n_left--)
    {
      Line line = { (gint64) (strata_cursor_read_64 (&body) - function.start - (is_v8 ? V8_LINE_SHIFT : 0)) };

      line.line = strata_cursor_read_32 (&body);
      strata_cursor_take (&body, 1, 4);

      g_autofree char *file = strata_cursor_dup_text (&body);
      const Line *previous = function.n_lines > 0 ? &g_array_index (self->lines, Line, self->lines->len - 1) : NULL;

      /* Some versions of V8 write freed memory for the name of a file. The rest cannot be parsed then. */
      if (body.has_overrun || (is_v8 && !is_plain_text (file)))
        return is_v8;
      line.file = previous != NULL && g_str_equal (file, "\xff") ? previous->file
                                                                 : g_string_chunk_insert_const (self->strings, file);
      if (previous == NULL || line.offset >= previous->offset)
        function.n_lines = g_array_append_val (self->lines, line)->len - function.first_line;
    }
  *next = function;
  return !body.has_overrun;
}

static gboolean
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

  if (body->has_overrun || (is_move && known == 0) || size > G_MAXUINT64 - start)
    return FALSE;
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
  return TRUE;
}

static gboolean
parse_dump (StrataGeneratedCode *self, StrataCursor file, StrataMomentKind moments)
{
  g_autoptr (GHashTable) by_number = g_hash_table_new (NULL, NULL);
  gboolean has_times = !(strata_cursor_peek (file, 32, 8) & DUMP_HAS_OWN_CLOCK), is_sound = TRUE;
  gboolean is_v8 = strata_cursor_peek (file, 16, 4) == V8_MARK;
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
        is_sound &= parse_dump_lines (self, body, is_v8, &with_lines);
      else if (type == DUMP_LOAD || type == DUMP_MOVE)
        {
          is_sound &= parse_dump_code (self, &body, type == DUMP_MOVE,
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
  self->firsts = !self->varies && n > 0 ? functions[n - 1].version : 0;
  for (guint i = n; self->varies && i-- > 0;)
    self->firsts = assign (self, self->firsts, i);
}

StrataGeneratedCode *
strata_generated_code_new (void)
{
  StrataGeneratedCode *self = g_new0 (StrataGeneratedCode, 1);

  self->functions = g_array_new (FALSE, FALSE, sizeof (Function));
  self->lines = g_array_new (FALSE, FALSE, sizeof (Line));
  self->strings = g_string_chunk_new (4096);
  return self;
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

  StrataGeneratedCode *self = strata_generated_code_new ();
  StrataCursor file = { g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };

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

void
strata_generated_code_inherit (StrataGeneratedCode *self, const StrataGeneratedCode *parent, gint64 moment)
{
  self->parent = parent;
  self->fork_moment = moment;
  self->varies |= parent != NULL && self->functions->len > 0;
}

gboolean
strata_generated_code_is_empty (const StrataGeneratedCode *self)
{
  return self->functions->len == 0 && self->parent == NULL;
}

gboolean
strata_generated_code_varies (const StrataGeneratedCode *self)
{
  return self->varies;
}

static StrataRangeVersion
get_version (const StrataGeneratedCode *self, gint64 moment)
{
  const Function *functions = (const Function *) self->functions->data;
  guint length = self->functions->len;
  gsize n = length > 0 ? strata_count_at_most (&functions->moment, length, sizeof *functions, moment) : 0;

  return n > 0 ? functions[n - 1].version : 0;
}

/* Moves *@owner to the ancestor that has the function. A name is often written only after its code has run. */
static const Function *
find_function (const StrataGeneratedCode **owner, guint64 address, gint64 moment)
{
  for (int takes_later = FALSE; takes_later <= TRUE; takes_later++)
    {
      gint64 until = moment;
      guint depth = 0;

      for (const StrataGeneratedCode *code = *owner; code != NULL && depth++ < MAX_ANCESTORS; code = code->parent)
        {
          guint32 index = strata_range_history_find (
              &code->ranges, takes_later ? code->firsts : get_version (code, until), address, NULL);

          if (index != STRATA_NONE)
            {
              *owner = code;
              return &g_array_index (code->functions, Function, index);
            }
          until = code->fork_moment;
        }
    }
  return NULL;
}

StrataFrame
strata_generated_code_get_frame (const StrataGeneratedCode *self, StrataProfile *profile, guint32 object,
                                 guint64 address, gint64 moment)
{
  const Function *function = find_function (&self, address, moment);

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
