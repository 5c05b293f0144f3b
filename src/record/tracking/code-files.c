#include "record/tracking/code-files.h"

#include "record/tracking/binary-traits.h"
#include "symbols/generated-code.h"
#include "symbols/kernel-symbols.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#define VDSO "[vdso]"
#define MAX_COPY_STEM 200

struct _StrataCodeFiles
{
  StrataWriter *writer;
  StrataArchive *archive;
  gboolean with_heap;
  GHashTable *by_identity; /* owns them */
  GHashTable *by_key;      /* the library's */
};

static void
code_file_free (gpointer data)
{
  StrataCodeFile *self = data;

  g_clear_pointer (&self->table, strata_unwind_table_free);
  elf_end (self->elf);
  if (self->names != NULL && !self->has_trampolines)
    strata_name_map_free (self->names);
  if (self->fd >= 0)
    close (self->fd);
  g_free (self);
}

StrataCodeFiles *
strata_code_files_new (StrataWriter *writer, StrataArchive *archive, gboolean with_heap)
{
  StrataCodeFiles *self = g_new (StrataCodeFiles, 1);

  elf_version (EV_CURRENT);
  *self = (StrataCodeFiles){ writer, archive, with_heap,
                             g_hash_table_new_full (g_str_hash, g_str_equal, g_free, code_file_free),
                             g_hash_table_new (NULL, NULL) };
  return self;
}

void
strata_code_files_free (StrataCodeFiles *self)
{
  g_hash_table_unref (self->by_key);
  g_hash_table_unref (self->by_identity);
  g_free (self);
}

static char *
read_build_id (Elf *elf)
{
  const void *bytes;
  gssize length = dwelf_elf_gnu_build_id (elf, &bytes);
  GString *text = g_string_new (NULL);

  for (gssize i = 0; i < length; i++)
    g_string_append_printf (text, "%02x", ((const guchar *) bytes)[i]);
  return g_string_free (text, length <= 0);
}

static StrataFileIdentity
identify (const struct stat *status)
{
  return (StrataFileIdentity){ (guint64) major (status->st_dev) << 32 | minor (status->st_dev), status->st_ino,
                               status->st_size, status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec };
}

static StrataCodeFile *
add_file (StrataCodeFiles *self, char *key)
{
  StrataCodeFile *file = g_new0 (StrataCodeFile, 1);

  file->id = g_hash_table_size (self->by_identity) + 1;
  file->fd = -1;
  g_hash_table_insert (self->by_identity, key, file);
  return file;
}

/* Every process has the same one. */
static Elf *
open_vdso (void)
{
  gsize size;
  const char *image = strata_running_kernel_get_vdso (&size);

  return image != NULL ? elf_memory ((char *) image, size) : NULL;
}

static StrataCodeFile *
get_without_file (StrataCodeFiles *self, const char *name)
{
  StrataCodeFile *file = g_hash_table_lookup (self->by_identity, name);

  if (file != NULL)
    return file;
  file = add_file (self, g_strdup (name));
  file->traits = STRATA_TRAIT_NO_FILE;
  file->is_generated = g_str_equal (name, STRATA_GENERATED_CODE);
  file->elf = g_str_equal (name, VDSO) ? open_vdso () : NULL;
  file->table = file->elf != NULL ? strata_unwind_table_new (file->elf) : NULL;
  STRATA_WRITE_ROW (self->writer, BINARY, StrataBinaryRow, file->id, strata_writer_add_string (self->writer, name),
                    .traits = file->traits);
  return file;
}

void
strata_code_files_add_generated (StrataCodeFiles *self, int pid, gint64 start, const StrataCodeFile *parent,
                                 gint64 parent_size, StrataCodeFile *files[2])
{
  g_autofree char *name = g_strdup_printf ("generated-%u", g_hash_table_size (self->by_identity) + 1);
  g_autofree char *path = g_build_filename (strata_writer_get_folder (self->writer), name, NULL);
  StrataNameMap *names = strata_name_map_new (pid, path, start);

  for (guint i = 0; i < 2; i++)
    {
      files[i] = add_file (self, g_strdup_printf ("%s %u", name, i));
      *files[i] = (StrataCodeFile){ files[0]->id, STRATA_TRAIT_NO_FILE, .is_generated = TRUE, i == 1, names, -1 };
    }
  STRATA_WRITE_ROW (self->writer, BINARY, StrataBinaryRow, files[0]->id,
                    strata_writer_add_string (self->writer, STRATA_GENERATED_CODE),
                    .copy = strata_writer_add_string (self->writer, name), .size = parent_size,
                    .traits = STRATA_TRAIT_NO_FILE, .parent = parent != NULL ? parent->id : 0);
}

/* A size of -1 tells the reader that whatever has this path is not the one. */
static StrataCodeFile *
get_lost (StrataCodeFiles *self, const char *path)
{
  StrataCodeFile *file = g_hash_table_lookup (self->by_identity, path);

  if (file != NULL)
    return file;
  file = add_file (self, g_strdup (path));
  STRATA_WRITE_ROW (self->writer, BINARY, StrataBinaryRow, file->id, strata_writer_add_string (self->writer, path),
                    .size = -1);
  return file;
}

static void
describe (StrataCodeFiles *self, StrataCodeFile *file, const char *path, const StrataFileIdentity *identity)
{
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *build_id = read_build_id (file->elf);
  /* The ranks of a job share one archive, so the name must tell the file from any other on any host. */
  g_autofree char *identifying =
      g_strdup_printf ("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", build_id != NULL ? build_id : "",
                       identity->size, build_id != NULL ? 0 : identity->modified, path);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, identifying, -1);
  g_autofree char *copy = g_strdup_printf ("%.*s.%.16s", MAX_COPY_STEM, name, digest);

  file->table = strata_unwind_table_new (file->elf);
  file->traits = strata_binary_find_traits (file->elf, name, self->with_heap);
  strata_binary_find_section (file->elf, STRATA_WRAPPER_SECTION, file->wrappers);
  strata_binary_find_section (file->elf, STRATA_PASSING_SECTION, file->passing);
  g_strcanon (copy, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+-._", '_');
  STRATA_WRITE_ROW (self->writer, BINARY, StrataBinaryRow, file->id, strata_writer_add_string (self->writer, path),
                    strata_writer_add_string (self->writer, build_id), strata_writer_add_string (self->writer, copy),
                    identity->size, identity->modified, file->traits);
  strata_archive_add (self->archive, file->fd, path, copy, !(file->traits & STRATA_TRAIT_RECORDER));
}

/* Takes @fd. */
static StrataCodeFile *
get_opened (StrataCodeFiles *self, int fd, const char *path)
{
  struct stat status = { 0 };
  char magic[SELFMAG] = "";

  fstat (fd, &status);

  StrataFileIdentity identity = identify (&status);
  g_autofree char *key =
      g_strdup_printf ("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s",
                       identity.device, identity.inode, identity.size, identity.modified, path);
  StrataCodeFile *file = g_hash_table_lookup (self->by_identity, key);
  if (file != NULL || pread (fd, magic, sizeof magic, 0) < 0 || memcmp (magic, ELFMAG, sizeof magic) != 0)
    {
      close (fd);
      return file != NULL ? file : get_without_file (self, STRATA_GENERATED_CODE);
    }
  file = add_file (self, g_steal_pointer (&key));
  file->fd = fd;
  /* Not mapped, because a file that is overwritten in place would then crash the recorder. */
  file->elf = elf_begin (fd, ELF_C_READ, NULL);
  describe (self, file, path, &identity);
  return file;
}

StrataCodeFile *
strata_code_files_get_mapped (StrataCodeFiles *self, int pid, const StrataMapsLine *line)
{
  if (line->inode == 0 || line->path[0] != '/')
    return get_without_file (self, g_str_equal (line->path, VDSO) ? VDSO : STRATA_GENERATED_CODE);

  g_autofree char *path = strata_dup_plain_path (line->path);
  int fd = strata_mapped_file_open (pid, line);
  if (fd >= 0)
    return get_opened (self, fd, path);
  /* Compilers at run time keep their code in shared memory, which has a name but is no file. */
  if (g_str_has_prefix (path, "/memfd:") || g_str_has_prefix (path, "/dev/") || g_str_has_prefix (path, "/SYSV"))
    return get_without_file (self, STRATA_GENERATED_CODE);
  return get_lost (self, path);
}

/* For a process that has not waited to be looked at. */
static StrataCodeFile *
get_by_path (StrataCodeFiles *self, const StrataObjectMessage *object, const char *path)
{
  g_autofree char *resolved = path[0] == '/' ? realpath (path, NULL) : NULL;
  struct stat status = { 0 };

  if (resolved != NULL && stat (resolved, &status) == 0 && S_ISREG (status.st_mode))
    {
      StrataFileIdentity identity = identify (&status);
      int fd = memcmp (&identity, &object->identity, sizeof identity) == 0 ? open (resolved, O_RDONLY | O_CLOEXEC) : -1;

      if (fd >= 0)
        return get_opened (self, fd, resolved);
    }
  return NULL;
}

StrataCodeFile *
strata_code_files_get_announced (StrataCodeFiles *self, int pid, const StrataObjectMessage *object, const char *path)
{
  StrataCodeFile *file = g_hash_table_lookup (self->by_key, GSIZE_TO_POINTER (object->key));

  if (file != NULL)
    return file;

  g_autoptr (StrataMaps) maps = strata_maps_read (pid);
  const StrataMapsLine *line = strata_maps_find (maps, object->start);
  if (g_str_equal (path, VDSO))
    file = get_without_file (self, VDSO);
  else if (line != NULL && line->start - line->offset == object->start - object->offset)
    file = strata_code_files_get_mapped (self, pid, line);
  else if ((file = get_by_path (self, object, path)) == NULL)
    return get_lost (self, path);
  g_hash_table_insert (self->by_key, GSIZE_TO_POINTER (object->key), file);
  return file;
}
