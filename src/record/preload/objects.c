#include "record/preload/objects.h"

#include "record/preload/send.h"

#include <link.h>
#include <linux/fcntl.h>
#include <sys/auxv.h>

#define MAX_KNOWN_OBJECTS 2048

/* The loader keeps its list in the order of loading, so one pass finds what has come and gone. */
typedef struct
{
  unsigned n_seen;
  unsigned next_known;
  bool has_new_space;
} Comparison;

/* The program headers of each object that has been announced. The loader's lock guards them. */
static const void *known[MAX_KNOWN_OBJECTS];
static unsigned n_known;

static const char *
find_path (const struct dl_phdr_info *info)
{
  uint64_t vdso = getauxval (AT_SYSINFO_EHDR);

  if (vdso != 0 && (uintptr_t) info->dlpi_phdr - vdso < STRATA_PAGE_SIZE)
    return "[vdso]";
  if (info->dlpi_name != NULL && info->dlpi_name[0] != '\0')
    return info->dlpi_name;
  /* A process that was started by naming the loader has no loader of its own. */
  return getauxval (AT_BASE) != 0 ? "/proc/self/exe" : (const char *) getauxval (AT_EXECFN);
}

static uint64_t
hash_words (uint64_t hash, const void *bytes, size_t size)
{
  for (size_t i = 0; i < size / sizeof (uint32_t); i++)
    hash = strata_hash_add (hash, ((const uint32_t *) bytes)[i]);
  return hash;
}

/* The path may lead to a newer file by now, so the key also covers the headers and the build id in memory. */
static NOINLINE void
identify (const struct dl_phdr_info *info, const char *path, StrataObjectMessage *body)
{
  struct statx status;

  if (examine_file (AT_FDCWD, path, &status) == 0)
    body->identity = (StrataFileIdentity){ (uint64_t) status.stx_dev_major << 32 | status.stx_dev_minor, status.stx_ino,
                                           (int64_t) status.stx_size,
                                           status.stx_mtime.tv_sec * 1000000000 + status.stx_mtime.tv_nsec };
  else if (path[0] != '[')
    body->key = get_time ();
  body->key = hash_words (body->key, &body->identity, sizeof body->identity);
  body->key = hash_words (body->key, info->dlpi_phdr, info->dlpi_phnum * sizeof *info->dlpi_phdr);
  for (int i = 0; i < info->dlpi_phnum; i++)
    {
      uint64_t address = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr, size = info->dlpi_phdr[i].p_memsz;

      if (info->dlpi_phdr[i].p_type == PT_NOTE && address % STRATA_PAGE_SIZE + size <= STRATA_PAGE_SIZE
          && address / STRATA_PAGE_SIZE == (uintptr_t) info->dlpi_phdr / STRATA_PAGE_SIZE)
        body->key = hash_words (body->key, (const void *) address, size);
    }
}

static void
announce (const struct dl_phdr_info *info)
{
  const char *path = find_path (info);
  StrataObjectMessage body = { 0 };

  identify (info, path, &body);
  for (int i = 0; i < info->dlpi_phnum; i++)
    {
      const ElfW (Phdr) *segment = &info->dlpi_phdr[i];
      uint64_t slack = segment->p_vaddr % STRATA_PAGE_SIZE;

      if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
        continue;
      body.start = info->dlpi_addr + segment->p_vaddr - slack;
      body.size = ROUND_UP (segment->p_memsz + slack, STRATA_PAGE_SIZE);
      body.offset = segment->p_offset - slack;
      send_copy (STRATA_MESSAGE_OBJECT, 0, &body, sizeof body, path);
    }
  if (body.size != 0)
    wait_for_answer (&channel->stacks, body.key);
}

static int
compare_object (struct dl_phdr_info *info, size_t size, void *data)
{
  Comparison *comparison = data;
  unsigned at = comparison->next_known;

  while (at < n_known && known[at] != info->dlpi_phdr)
    at++;
  comparison->next_known = at + (at < n_known);
  if (at == n_known)
    {
      if (!comparison->has_new_space)
        space = __atomic_add_fetch (&channel->n_spaces, 1, __ATOMIC_RELAXED);
      comparison->has_new_space = true;
      announce (info);
    }
  if (comparison->n_seen < MAX_KNOWN_OBJECTS)
    known[comparison->n_seen++] = info->dlpi_phdr;
  return 0;
}

/* The inner iteration runs under the lock that the outer one holds, which then also covers the count. */
static int
compare_objects (struct dl_phdr_info *info, size_t size, void *unused)
{
  Comparison comparison = { 0 };

  dl_iterate_phdr (compare_object, &comparison);
  n_known = comparison.n_seen;
  return 1;
}

void
announce_objects (void)
{
  dl_iterate_phdr (compare_objects, NULL);
}

static int
check_for_own (struct dl_phdr_info *info, size_t size, void *path)
{
  for (int i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == PT_LOAD
        && (uintptr_t) known - info->dlpi_addr - info->dlpi_phdr[i].p_vaddr < info->dlpi_phdr[i].p_memsz)
      *(const char **) path = info->dlpi_name;
  return *(const char **) path != NULL;
}

const char *
find_own_path (void)
{
  const char *path = NULL;

  dl_iterate_phdr (check_for_own, &path);
  return path;
}
