/* Tells the recorder where code is loaded. It cannot rely on /proc for that, as the process may be gone, or
 * have replaced a library, by the time its messages are read. */
#include "record/preload/preload.h"

#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <sys/auxv.h>

#define PAGE 4096

uint32_t space;

static unsigned long long n_announced;

static const char *
find_path (const struct dl_phdr_info *info, char *buffer)
{
  if (info->dlpi_name[0] == '/')
    return info->dlpi_name;
  if (info->dlpi_addr != 0 && info->dlpi_addr == getauxval (AT_SYSINFO_EHDR))
    return "[vdso]";
  return realpath (info->dlpi_name[0] != '\0' ? info->dlpi_name : "/proc/self/exe", buffer);
}

static int
announce_object (struct dl_phdr_info *info, size_t size, void *is_first)
{
  char buffer[PATH_MAX];
  const char *path;

  if (*(bool *) is_first)
    {
      if (info->dlpi_adds == n_announced)
        return 1;
      n_announced = info->dlpi_adds;
      space = __atomic_add_fetch (&channel->n_spaces, 1, __ATOMIC_RELAXED);
      *(bool *) is_first = false;
    }
  path = find_path (info, buffer);
  for (int i = 0; path != NULL && i < info->dlpi_phnum; i++)
    {
      const Elf64_Phdr *segment = &info->dlpi_phdr[i];
      uint64_t slack = segment->p_vaddr % PAGE;
      StrataObjectMessage body = {
        .start = info->dlpi_addr + segment->p_vaddr - slack,
        .size = (segment->p_memsz + slack + PAGE - 1) / PAGE * PAGE,
        .offset = segment->p_offset - slack,
      };

      if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
        send_message (&(Outgoing){ STRATA_MESSAGE_OBJECT, strata_clock_now (), &body, sizeof body, path });
    }
  return 0;
}

void
announce_objects (void)
{
  int saved_errno = errno;
  bool is_first = true;

  dl_iterate_phdr (announce_object, &is_first);
  wake_recorder ();
  errno = saved_errno;
}

/* The start-up code of every library calls this, if it exists, before its constructors. Wrapping dlopen()
 * instead would make it search this library's run path, and not that of its caller. */
EXPORT void __gmon_start__ (void);

void
__gmon_start__ (void)
{
  if (is_recording ())
    announce_objects ();
}
