#include "model/saved-view-names.h"

#include "analysis/filter/lexer.h"
#include "analysis/stacks/wrappers.h"
#include "base/text.h"

#define RECORDER "lib(?:strata|gp)-[^][<> ]*"
#define C_LIBRARY "libc.so.6"

/* Returns the groups of the match, or NULL if there is no match. Group 0 is the whole match, and unused groups are
 * "". */
static GStrv
match (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_DOTALL | G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) info = NULL;

  g_assert (regex != NULL);
  if (!g_regex_match (regex, text, 0, &info))
    return NULL;

  int n_groups = g_regex_get_capture_count (regex) + 1;
  GStrv groups = g_new0 (char *, n_groups + 1);
  for (int i = 0; i < n_groups; i++)
    groups[i] = i < g_match_info_get_match_count (info) ? g_match_info_fetch (info, i) : g_strdup ("");
  return groups;
}

static gboolean
matches (const char *pattern, const char *text)
{
  g_auto (GStrv) groups = match (pattern, text);

  return groups != NULL;
}

/* What can follow a name: the object that distinguishes functions of the same name, and a line number. */
#define TAIL "((?: \\[.*\\])?(?::\\d+)?)$"

char *
strata_saved_view_upgrade_name (const char *name)
{
  g_auto (GStrv) stripped = match ("^<static>@0x([[:xdigit:]*?]+) \\(<(.*?)>\\)" TAIL, name);
  g_auto (GStrv) fileless = match ("^<static>@0x[[:xdigit:]]*([[:xdigit:]]{3}) \\((.*?)\\)" TAIL, name);
  g_auto (GStrv) any_offset = match ("^(?:<static>[@0x]*)?\\* ?\\(<(.*)>\\)$", name);
  g_auto (GStrv) any_object = match ("^\\*?<static>(?:@(?:0x([[:xdigit:]]*))?)? ?\\*$", name);
  g_auto (GStrv) wrapper = match ("^(\\S+) \\[(<?)" RECORDER "(>?)(?: #\\d+)?\\](?::\\d+)?$", name);
  const char *wrapped = wrapper != NULL ? strata_get_wrapped_name (wrapper[1]) : NULL;

  if (stripped != NULL)
    return g_strdup_printf ("%s+0x%s%s", stripped[2], stripped[1], stripped[3]);
  /* Without a file, the number is an address. Such code is in the vDSO, which is aligned to a page and has all its
   * functions in the first page, so the last three digits are the offset. */
  if (fileless != NULL)
    return g_strdup_printf ("%s+0x%x%s", fileless[2], (guint) g_ascii_strtoull (fileless[1], NULL, 16), fileless[3]);
  if (any_offset != NULL)
    return g_strdup_printf ("%s+0x*", any_offset[1]);
  if (any_object != NULL)
    return g_strdup_printf ("*+0x%s*", any_object[1]);
  if (wrapped != NULL)
    return g_strdup_printf ("%s [%s" C_LIBRARY "%s]", wrapped, wrapper[2], wrapper[3]);
  return g_strdup (name);
}

static gboolean
append_nameless_regex (const GMatchInfo *info, GString *result, gpointer unused)
{
  g_auto (GStrv) groups = g_match_info_fetch_all (info);
  const char *digits = groups[1], *wildcard = groups[2], *object = groups[3];

  g_string_append_printf (result, "%s\\+0x%s%s", *object != '\0' ? object : ".*", digits,
                          *digits == '\0' || *wildcard != '\0' ? "[0-9a-f]*" : "");
  return FALSE;
}

/* Upgrades the argument of FNAME. Dots may stand for the parentheses. The empty group at the end makes every match have
 * all the groups. */
static char *
upgrade_regex (const char *regex)
{
  g_autoptr (GRegex) nameless = g_regex_new ("<static>(?:@(?:0x([[:xdigit:]]*))?)?(\\.[*+])?"
                                             "(?: ?(?:\\\\\\(|\\.)<(.*?)>(?:\\\\\\)|\\.))?()",
                                             0, 0, NULL);

  return g_regex_replace_eval (nameless, regex, -1, 0, 0, append_nameless_regex, NULL, NULL);
}

/* If @name is a function of version 1 that no single name matches, returns a test for its events. Otherwise returns
 * NULL. */
static char *
replace_lost_function (const char *test, const char *name)
{
  g_auto (GStrv) stubs = match ("^@plt(?: \\[<?(.*?)>?(?: #\\d+)?\\])?$", name);
  g_auto (GStrv) recorder = match ("^<static>@0x0 \\(<(" RECORDER ")>\\)", name);
  g_autofree char *object = strata_text_quote (stubs != NULL ? stubs[1] : recorder != NULL ? recorder[1] : "");
  gboolean is_leaf = g_ascii_strcasecmp (test, "ENDS_WITH") == 0;

  if (stubs != NULL && g_strcmp0 (stubs[1], "") != 0)
    return g_strdup_printf ("((FNAME(\".*@plt\") SOME IN STACK) && IN_OBJECT(%s))", object);
  if (stubs != NULL)
    return g_strdup ("(FNAME(\".*@plt\") SOME IN STACK)");
  /* All of a recorder's library was one function if its file was missing. */
  return recorder != NULL ? g_strdup_printf ("%s(%s)", is_leaf ? "RAN_IN" : "RAN_THROUGH", object) : NULL;
}

/* Whether @name is the real function that @wrapper calls. Version 1 showed two frames where Strata shows one. */
static gboolean
is_beneath_wrapper (const char *wrapper, const char *name)
{
  g_auto (GStrv) outer = match ("^(\\S+) \\[" RECORDER "\\]$", wrapper);
  g_auto (GStrv) unnamed = match ("^<static>@0x0 \\(<libgp-(?!collector)", wrapper);
  g_auto (GStrv) inner = match ("^(\\S+)(?: \\[libc[.-][^ ]*\\])?$", name);

  return inner != NULL
         && ((outer != NULL && g_strcmp0 (outer[1], inner[1]) == 0)
             || (unnamed != NULL && strata_get_wrapped_name (inner[1]) != NULL));
}

/* @names are the arguments of a test such as HAS_CALLS. Returns the new test, or NULL if no name changes. */
static char *
upgrade_fragment (const char *test, const GPtrArray *names)
{
  char *replacement = names->len == 1 ? replace_lost_function (test, names->pdata[0]) : NULL;
  g_autoptr (GString) arguments = g_string_new (NULL);
  gboolean has_changed = FALSE;

  for (guint i = 0; i < names->len && replacement == NULL; i++)
    {
      g_autofree char *name = strata_saved_view_upgrade_name (names->pdata[i]), *quoted = strata_text_quote (name);
      gboolean is_dropped = i + 1 < names->len && is_beneath_wrapper (names->pdata[i], names->pdata[i + 1]);

      has_changed |= is_dropped || !g_str_equal (name, names->pdata[i]);
      if (!is_dropped)
        g_string_append_printf (arguments, "%s%s", arguments->len > 0 ? ", " : "", quoted);
    }
  return has_changed ? g_strdup_printf ("%s(%s)", test, arguments->str) : replacement;
}

typedef struct
{
  FilterSource source;
  FilterToken token;
} Cursor;

static void
advance (Cursor *self)
{
  self->token = filter_token_read (&self->source, self->token.end);
}

/* Consumes the next token if it is @text. */
static gboolean
accept_token (Cursor *self, const char *text)
{
  FilterToken next = filter_token_read (&self->source, self->token.end);

  if (filter_token_is (&next, text))
    self->token = next;
  return filter_token_is (&next, text);
}

/* Consumes the next token if it is a string, and returns its text. */
static char *
accept_string (Cursor *self)
{
  FilterToken next = filter_token_read (&self->source, self->token.end);

  if (next.type != FILTER_TOKEN_STRING)
    return NULL;
  self->token = next;
  return filter_token_dup_text (&next);
}

/* Consumes a list such as "('a', 'b')", and returns its strings. Returns NULL if no such list follows. */
static GPtrArray *
accept_arguments (Cursor *self)
{
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);
  char *string;

  for (gboolean has_more = accept_token (self, "("); has_more && (string = accept_string (self)) != NULL;
       has_more = accept_token (self, ","))
    g_ptr_array_add (strings, string);
  return strings->len > 0 && accept_token (self, ")") ? g_steal_pointer (&strings) : NULL;
}

static char *
write_call (const char *test, const char *argument)
{
  g_autofree char *quoted = strata_text_quote (argument);

  return g_strdup_printf ("%s(%s)", test, quoted);
}

static char *
upgrade_fname (Cursor *self, const char *regex)
{
  g_auto (GStrv) part = match ("^(\\w+)\\\\?\\.cold$", regex);
  g_autofree char *upgraded = upgrade_regex (regex);

  /* FNAME lists functions. A cold part is a function of its own only in version 1. */
  if (part != NULL)
    accept_token (self, "SOME");
  if (part != NULL && accept_token (self, "IN") && accept_token (self, "STACK"))
    return g_strdup_printf ("IN_FUNCTION('%s.cold')", part[1]);
  return !g_str_equal (upgraded, regex) ? write_call ("FNAME", upgraded) : NULL;
}

/* Version 1 put wrapped calls in the recorder's library. Strata puts them in the C library. */
static char *
upgrade_object_comparison (Cursor *self)
{
  gboolean is_negated = accept_token (self, "!=");
  g_autofree char *object = is_negated || accept_token (self, "==") ? accept_string (self) : NULL;

  if (object == NULL || !matches ("^(" RECORDER "|libc[.-].*)$", object))
    return NULL;
  return write_call (is_negated ? "!RAN_IN" : "RAN_IN", object);
}

/* Returns the replacement for the test that starts at the cursor, or NULL if it needs none. Moves the cursor to the
 * test's last token. */
static char *
upgrade_test (Cursor *self)
{
  static const char *const fragments[] = { "IN_FUNCTION", "HAS_CALLS", "UNDER_PATH", "ENDS_WITH" };
  FilterToken test = self->token;

  if (filter_token_is (&test, "OBJECT"))
    return upgrade_object_comparison (self);

  g_autoptr (GPtrArray) arguments = test.type == FILTER_TOKEN_WORD ? accept_arguments (self) : NULL;
  if (arguments == NULL)
    return NULL;
  if (filter_token_is (&test, "FNAME") && arguments->len == 1)
    return upgrade_fname (self, arguments->pdata[0]);
  if (filter_token_is (&test, "IN_OBJECT") && arguments->len == 1 && matches ("^" RECORDER "$", arguments->pdata[0]))
    return write_call ("RAN_THROUGH", arguments->pdata[0]);
  for (guint i = 0; i < G_N_ELEMENTS (fragments); i++)
    if (filter_token_is (&test, fragments[i]))
      return upgrade_fragment (fragments[i], arguments);
  return NULL;
}

char *
strata_saved_view_upgrade_names (const char *expression)
{
  Cursor cursor = { { expression }, { .end = expression } };
  GString *upgraded = g_string_new (NULL);
  const char *copied = expression;

  for (advance (&cursor); cursor.token.type != FILTER_TOKEN_END; advance (&cursor))
    {
      const char *start = cursor.token.start;
      g_autofree char *replacement = upgrade_test (&cursor);

      if (replacement == NULL)
        continue;
      g_string_append (g_string_append_len (upgraded, copied, start - copied), replacement);
      copied = cursor.token.end;
    }
  g_string_append (upgraded, copied);
  if (cursor.source.error != NULL)
    g_string_assign (upgraded, expression);
  filter_source_clear (&cursor.source);
  return g_string_free (upgraded, FALSE);
}
