#include "readers/gprofng/class-file.h"

#include "base/input.h"

#define MAX_CLASS_BYTES (64 << 20)
#define MAGIC 0xcafebabe
#define UTF8_TAG 1

typedef struct
{
  guint16 bytecode;
  guint16 line;
} LineEntry;

struct _StrataClassFile
{
  GHashTable *lines; /* a GArray of LineEntry by a method's name and descriptor */
};

/* Reading past the end gives zeros, which end every loop. */
typedef struct
{
  const guint8 *next;
  gsize left;
} Cursor;

static Cursor
take (Cursor *cursor, gsize size)
{
  Cursor part = { cursor->next, MIN (size, cursor->left) };

  cursor->next += part.left;
  cursor->left -= part.left;
  return part;
}

static guint32
take_number (Cursor *cursor, gsize size)
{
  Cursor part = take (cursor, size);
  guint32 value = 0;

  for (gsize i = 0; part.left == size && i < size; i++)
    value = value << 8 | part.next[i];
  return value;
}

/* The constants by index. Those that are not text are NULL. */
static GPtrArray *
read_constants (Cursor *cursor)
{
  static const guint8 sizes[] = { 0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2 };
  GPtrArray *texts = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_set_size (texts, (int) take_number (cursor, 2));
  for (guint i = 1; i < texts->len && cursor->left > 0; i++)
    {
      guint tag = take_number (cursor, 1);
      gsize size = tag == UTF8_TAG ? take_number (cursor, 2) : tag < G_N_ELEMENTS (sizes) ? sizes[tag] : G_MAXSIZE;
      Cursor constant = take (cursor, size);

      if (tag == UTF8_TAG)
        texts->pdata[i] = g_strndup ((const char *) constant.next, constant.left);
      else if (size == 8)
        i++;
    }
  return texts;
}

static const char *
take_text (Cursor *cursor, const GPtrArray *texts)
{
  guint index = take_number (cursor, 2);

  return index < texts->len && texts->pdata[index] != NULL ? texts->pdata[index] : "";
}

/* Goes through a list of attributes, and returns the contents of the one with this name. */
static Cursor
take_attribute (Cursor *cursor, const GPtrArray *texts, const char *name)
{
  Cursor found = { cursor->next, 0 };

  for (guint n = take_number (cursor, 2); n > 0 && cursor->left > 0; n--)
    {
      gboolean matches = g_str_equal (take_text (cursor, texts), name);
      Cursor contents = take (cursor, take_number (cursor, 4));

      found = matches ? contents : found;
    }
  return found;
}

static void
read_member (StrataClassFile *self, Cursor *cursor, const GPtrArray *texts)
{
  take (cursor, 2);

  const char *name = take_text (cursor, texts);
  const char *descriptor = take_text (cursor, texts);
  Cursor code = take_attribute (cursor, texts, "Code");
  take (&code, 4);
  take (&code, take_number (&code, 4));
  take (&code, 8 * take_number (&code, 2));

  Cursor table = take_attribute (&code, texts, "LineNumberTable");
  if (take_number (&table, 2) == 0)
    return;

  GArray *lines = g_array_new (FALSE, FALSE, sizeof (LineEntry));
  while (table.left >= 4)
    {
      guint32 pair = take_number (&table, 4);

      g_array_append_vals (lines, &(LineEntry){ pair >> 16, pair & 0xffff }, 1);
    }
  g_hash_table_insert (self->lines, g_strconcat (name, descriptor, NULL), lines);
}

StrataClassFile *
strata_class_file_read (const char *path)
{
  g_autoptr (GBytes) bytes = strata_input_load (path, MAX_CLASS_BYTES, NULL);
  Cursor cursor = { NULL };

  if (bytes == NULL)
    return NULL;
  cursor.next = g_bytes_get_data (bytes, &cursor.left);
  if (cursor.left == 0 || take_number (&cursor, 4) != MAGIC)
    return NULL;
  take (&cursor, 4);

  StrataClassFile *self = g_new (StrataClassFile, 1);
  g_autoptr (GPtrArray) texts = read_constants (&cursor);
  self->lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  take (&cursor, 6);
  take (&cursor, 2 * take_number (&cursor, 2));
  /* The fields, which have no code, and then the methods. */
  for (guint list = 0; list < 2; list++)
    for (guint n = take_number (&cursor, 2); n > 0 && cursor.left > 0; n--)
      read_member (self, &cursor, texts);
  return self;
}

void
strata_class_file_free (StrataClassFile *self)
{
  if (self != NULL)
    g_hash_table_unref (self->lines);
  g_free (self);
}

guint
strata_class_file_find_line (const StrataClassFile *self, const char *method, const char *descriptor, gint32 bytecode)
{
  g_autofree char *key = g_strconcat (method, descriptor, NULL);
  const GArray *lines = self != NULL ? g_hash_table_lookup (self->lines, key) : NULL;
  LineEntry best = { 0 };

  for (guint i = 0; lines != NULL && i < lines->len; i++)
    {
      LineEntry entry = g_array_index (lines, LineEntry, i);

      if (entry.bytecode <= MAX (bytecode, 0) && (best.line == 0 || entry.bytecode > best.bytecode))
        best = entry;
    }
  return best.line;
}
