#include "readers/gprofng/java.h"

#include "readers/gprofng/class-file.h"
#include "readers/gprofng/packets.h"
#include "symbols/archive-name.h"

#include <glib/gi18n-lib.h>

#define CLASS_PACKET 0x0a03
#define METHOD_PACKET 0x0b03
#define STRINGS_OFFSET 24

typedef struct
{
  const char *class_path; /* "java/util/ArrayList" */
  const char *source;
  const char *name;
  const char *descriptor;
} Method;

struct _StrataJava
{
  StrataExperiment *experiment;
  GStringChunk *strings;
  StrataInterner ids;
  GArray *methods;         /* Method, by the index of its id */
  GHashTable *class_files; /* StrataClassFile by class path; NULL for one that is not there */
};

/* Strings are padded to a multiple of 4. */
static gboolean
read_strings (StrataJava *self, const StrataPackets *packets, const char **first, const char **second)
{
  const char **targets[] = { first, second };
  gsize offset = STRINGS_OFFSET;

  for (guint i = 0; i < G_N_ELEMENTS (targets); i++)
    {
      const char *text = (const char *) packets->bytes + offset;

      if (offset >= packets->size || memchr (text, '\0', packets->size - offset) == NULL)
        return FALSE;
      *targets[i] = g_string_chunk_insert_const (self->strings, text);
      offset += (strlen (text) + 4) & ~(gsize) 3;
    }
  return TRUE;
}

/* Class ids are reused, so a method belongs to the last class before it that had the id. */
static gboolean
read_packet (StrataJava *self, const StrataPackets *packets, GHashTable *classes)
{
  const StrataLog *log = self->experiment->log;
  const char *first, *second;

  if (packets->type != CLASS_PACKET && packets->type != METHOD_PACKET)
    return TRUE;
  if (!read_strings (self, packets, &first, &second))
    return FALSE;

  gpointer class_id = GSIZE_TO_POINTER (strata_log_load (log, packets->bytes + 8, 8));
  if (packets->type == CLASS_PACKET)
    {
      g_autofree char *path = g_strndup (first + (*first == 'L'), strcspn (first + (*first == 'L'), ";"));
      Method owner = { g_string_chunk_insert_const (self->strings, path), second };

      g_hash_table_insert (classes, class_id, g_memdup2 (&owner, sizeof owner));
      return TRUE;
    }

  const Method *owner = g_hash_table_lookup (classes, class_id);
  if (owner != NULL
      && strata_interner_add (&self->ids, strata_log_load (log, packets->bytes + 16, 8), 0) == self->methods->len)
    g_array_append_vals (self->methods, &(Method){ owner->class_path, owner->source, first, second }, 1);
  return TRUE;
}

StrataJava *
strata_java_read (StrataExperiment *experiment)
{
  StrataJava *self = g_new0 (StrataJava, 1);
  g_autoptr (GHashTable) classes = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  const char *loss = _ ("Some Java methods have no names.");
  g_auto (StrataPackets) packets = { 0 };
  StrataPacketFile file;

  self->experiment = experiment;
  self->strings = g_string_chunk_new (65536);
  self->methods = g_array_new (FALSE, FALSE, sizeof (Method));
  self->class_files = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) strata_class_file_free);
  if (!strata_packet_file_open (&file, experiment, "jclasses", STRATA_ALL_KINDS, loss))
    return self;
  strata_packets_init (&packets, &file, 0, file.size);
  while (strata_packets_next (&packets))
    packets.damage.n_invalid += !read_packet (self, &packets, classes);
  strata_packet_file_close (&file, &packets.damage, STRATA_ALL_KINDS, loss);
  return self;
}

void
strata_java_free (StrataJava *self)
{
  g_hash_table_unref (self->class_files);
  g_array_unref (self->methods);
  strata_interner_clear (&self->ids);
  g_string_chunk_free (self->strings);
  g_free (self);
}

gboolean
strata_java_has_method (const StrataJava *self, guint64 method)
{
  return strata_interner_find (&self->ids, method, 0) != STRATA_NONE;
}

/* Appends one type of a descriptor, and returns what follows it. */
static const char *
append_type (GString *name, const char *type)
{
  static const char letters[] = "BCDFIJSZ";
  static const char *const primitives[] = { "byte", "char", "double", "float", "int", "long", "short", "boolean" };
  gsize n_dimensions = strspn (type, "[");
  const char *base = type + n_dimensions;
  const char *letter = *base != '\0' ? strchr (letters, *base) : NULL;
  gsize length = letter != NULL ? 0 : strcspn (base, ";");

  if (letter != NULL)
    g_string_append (name, primitives[letter - letters]);
  else if (length > 0)
    g_string_append_len (name, base + 1, (gssize) length - 1);
  while (n_dimensions-- > 0)
    g_string_append (name, "[]");
  return base + length + (base[length] != '\0');
}

static const char *
name_method (const StrataJava *self, const Method *method)
{
  g_autoptr (GString) name = g_string_new (NULL);
  const char *type = method->descriptor + (*method->descriptor == '(');

  g_string_printf (name, "%s.%s(", method->class_path, method->name);
  while (*type != '\0' && *type != ')')
    {
      type = append_type (name, type);
      g_string_append (name, *type != '\0' && *type != ')' ? ", " : "");
    }
  g_string_append_c (name, ')');
  return strata_profile_intern (self->experiment->profile, g_strdelimit (name->str, "/", '.'));
}

static StrataClassFile *
find_class_file (StrataJava *self, const char *class_path)
{
  gpointer class_file = NULL;

  if (g_hash_table_lookup_extended (self->class_files, class_path, NULL, &class_file) || strstr (class_path, ".."))
    return class_file;

  g_autofree char *file = g_strconcat (class_path, ".class", NULL);
  g_autofree char *archive_name = strata_archive_name (file);
  g_autofree char *archived = g_build_filename (self->experiment->recording->archive, archive_name, NULL);
  g_autofree char *dumped = g_build_filename (self->experiment->directory, "jdynclasses", file, NULL);
  class_file = strata_class_file_read (g_file_test (dumped, G_FILE_TEST_EXISTS) ? dumped : archived);
  g_hash_table_insert (self->class_files, (gpointer) class_path, class_file);
  return class_file;
}

StrataFrame
strata_java_describe (StrataJava *self, guint64 method_id, gint32 bytecode)
{
  StrataProfile *profile = self->experiment->profile;
  guint32 index = strata_interner_find (&self->ids, method_id, 0);

  if (index == STRATA_NONE)
    return (StrataFrame){ STRATA_NONE, .function = strata_profile_intern (profile, "<no Java callstack recorded>") };

  const Method *method = &g_array_index (self->methods, Method, index);
  const char *last_slash = strrchr (method->class_path, '/');
  g_autofree char *package =
      g_strndup (method->class_path, last_slash != NULL ? last_slash + 1 - method->class_path : 0);
  g_autofree char *source = g_strconcat (package, method->source, NULL);
  return (StrataFrame){
    .object = strata_objects_add_group (self->experiment->recording->objects, "JAVA_CLASSES"),
    .offset = MAX (bytecode, 0),
    .function = name_method (self, method),
    .file = *method->source != '\0' ? strata_profile_intern (profile, source) : NULL,
    .line = strata_class_file_find_line (find_class_file (self, method->class_path), method->name, method->descriptor,
                                         bytecode),
  };
}

StrataFrame
strata_java_describe_compiled (StrataJava *self, guint64 method, guint64 address)
{
  StrataFrame frame = strata_java_describe (self, method, -1);

  frame.object = strata_objects_add_group (self->experiment->recording->objects, "JAVA_COMPILED_METHODS");
  frame.function_start = address;
  return frame;
}
