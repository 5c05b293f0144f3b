#include "record/tracking/mapped-file.h"

#include "record/tracking/proc.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define DELETED " (deleted)"
#define MAX_COPY_FROM_MEMORY (1ul << 30)

/* A line reads "START-END r-xp OFFSET DEVICE INODE PATH". */
static StrataMapsLine
parse_line (char *text)
{
  StrataMapsLine line = { .start = strtoull (text, &text, 16), .path = "" };

  line.end = strtoull (text + (*text != '\0'), &text, 16);
  if (strlen (text) < strlen (" r-xp "))
    return line;
  line.is_code = text[3] == 'x';
  line.offset = strtoull (text + 5, &text, 16);
  text += strspn (text, " ");
  line.inode = strtoull (text + strcspn (text, " "), &text, 10);
  line.path = text + strspn (text, " ");
  return line;
}

StrataMaps *
strata_maps_read (int pid)
{
  StrataMaps *self = g_new (StrataMaps, 1);
  char *rest;

  self->text = strata_proc_read (pid, "maps", NULL);
  self->lines = g_array_new (FALSE, FALSE, sizeof (StrataMapsLine));
  for (char *text = self->text != NULL ? strtok_r (self->text, "\n", &rest) : NULL; text != NULL;
       text = strtok_r (NULL, "\n", &rest))
    {
      StrataMapsLine line = parse_line (text);

      g_array_append_val (self->lines, line);
    }
  return self;
}

void
strata_maps_free (StrataMaps *self)
{
  g_array_unref (self->lines);
  g_free (self->text);
  g_free (self);
}

const StrataMapsLine *
strata_maps_find (const StrataMaps *self, guint64 address)
{
  for (guint i = 0; i < self->lines->len; i++)
    {
      const StrataMapsLine *line = &g_array_index (self->lines, StrataMapsLine, i);

      if (address >= line->start && address < line->end)
        return line;
    }
  return NULL;
}

char *
strata_dup_plain_path (const char *path)
{
  return g_strndup (path, strlen (path) - (g_str_has_suffix (path, DELETED) ? strlen (DELETED) : 0));
}

/* An @inode of 0 accepts any. The file is looked at first, because opening a device can have effects. */
static int G_GNUC_PRINTF (2, 3) open_if_inode (guint64 inode, const char *format, ...)
{
  g_autofree char *path = NULL;
  struct stat status;
  va_list arguments;

  va_start (arguments, format);
  path = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode) || (inode != 0 && status.st_ino != inode))
    return -1;
  return open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static int
open_among_descriptors (int pid, const StrataMapsLine *line)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/fd", pid);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  const char *number;
  int fd = -1;

  while (fd < 0 && folder != NULL && (number = g_dir_read_name (folder)) != NULL)
    {
      g_autofree char *name = g_strconcat ("fd/", number, NULL);
      g_autofree char *target = strata_proc_read_link (pid, name);

      if (g_strcmp0 (target, line->path) == 0)
        fd = open_if_inode (line->inode, "%s/%s", path, number);
    }
  return fd;
}

static void
copy_range (int pid, const StrataMapsLine *line, int fd)
{
  gsize size = MIN (line->end - line->start, MAX_COPY_FROM_MEMORY);
  g_autofree char *bytes = g_try_malloc (size);

  if (bytes != NULL)
    (void) !pwrite (fd, bytes, strata_proc_read_memory (pid, line->start, bytes, size), (off_t) line->offset);
}

/* What was loaded has the code, the unwind tables and the exported names, but no section headers. */
static int
copy_from_memory (int pid, const StrataMaps *maps, const StrataMapsLine *wanted)
{
  const StrataMapsLine *lines = (const StrataMapsLine *) maps->lines->data, *first = wanted;
  Elf64_Ehdr header;
  int fd;

  while (first > lines && first->offset != 0 && first[-1].inode == wanted->inode)
    first--;
  if (strata_proc_read_memory (pid, first->start, &header, sizeof header) != sizeof header
      || memcmp (header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64
      || (fd = memfd_create ("binary", MFD_CLOEXEC)) < 0)
    return -1;
  for (const StrataMapsLine *line = first; line < lines + maps->lines->len && line->inode == wanted->inode; line++)
    copy_range (pid, line, fd);
  header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
  (void) !pwrite (fd, &header, sizeof header, 0);
  return fd;
}

static int
open_by_current_maps (int pid, const StrataMapsLine *line)
{
  g_autoptr (StrataMaps) maps = strata_maps_read (pid);
  const StrataMapsLine *now = strata_maps_find (maps, line->start);
  int fd = -1;

  if (now == NULL || now->inode != line->inode)
    return -1;
  /* Some file systems number a file differently here. Its path is right as long as the kernel does not say otherwise.
   */
  if (!g_str_has_suffix (now->path, DELETED))
    fd = open_if_inode (0, "/proc/%d/root%s", pid, now->path);
  /* This one takes privileges. */
  if (fd < 0)
    fd = open_if_inode (0, "/proc/%d/map_files/%" G_GINT64_MODIFIER "x-%" G_GINT64_MODIFIER "x", pid, now->start,
                        now->end);
  if (fd < 0)
    fd = open_if_inode (now->inode, "/proc/%d/exe", pid);
  if (fd < 0)
    fd = open_among_descriptors (pid, now);
  return fd >= 0 ? fd : copy_from_memory (pid, maps, now);
}

int
strata_mapped_file_open (int pid, const StrataMapsLine *line)
{
  int fd = open_if_inode (line->inode, "%s", line->path);

  if (fd < 0)
    fd = open_if_inode (line->inode, "/proc/%d/root%s", pid, line->path);
  return fd >= 0 ? fd : open_by_current_maps (pid, line);
}
