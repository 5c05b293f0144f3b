/* Streams are traced where their buffers meet the kernel, by replacing glibc's functions for that in its tables
 * of stream operations. This sees every way to use a stream, inlined ones too, and counts real system calls. */
#include "record/preload/io.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <sys/mman.h>

#define PAGE 4096

static ssize_t (*file_read) (FILE *, void *, ssize_t);
static ssize_t (*file_write) (FILE *, const void *, ssize_t);
static int (*file_close) (FILE *);
static int (*pipe_close) (FILE *);

static ssize_t
buffered_read (FILE *stream, void *data, ssize_t size)
{
  TRACE_IO ("read", file_read (stream, data, size), result < 0,
            report_transfer (io, STRATA_IO_READ | STRATA_IO_BUFFERED, stream->_fileno, result, AT_POSITION));
}

static ssize_t
buffered_write (FILE *stream, const void *data, ssize_t size)
{
  TRACE_IO ("write", file_write (stream, data, size), result <= 0 && size > 0,
            report_transfer (io, STRATA_IO_WRITE | STRATA_IO_BUFFERED, stream->_fileno, result, AT_POSITION));
}

static int
buffered_close (FILE *stream)
{
  int fd = stream->_fileno;
  char path[PATH_MAX];

  prepare_close (fd, path);
  TRACE_IO ("fclose", file_close (stream), result < 0, report_close (io, 0, fd, path));
}

/* This is not reported as I/O, since its time is spent waiting for the child. */
static int
buffered_pipe_close (FILE *stream)
{
  if (is_recording ())
    forget_descriptors (stream->_fileno, stream->_fileno);
  return pipe_close (stream);
}

static void
replace_operations (void **start, void **end)
{
  for (void **slot = start; slot < end; slot++)
    if (*slot == (void *) file_read)
      *slot = (void *) buffered_read;
    else if (*slot == (void *) file_write)
      *slot = (void *) buffered_write;
    else if (*slot == (void *) file_close)
      *slot = (void *) buffered_close;
    else if (*slot == (void *) pipe_close)
      *slot = (void *) buffered_pipe_close;
}

/* The tables lie together in the part of glibc that is made read-only after loading. */
static int
hook_tables (struct dl_phdr_info *info, size_t size, void *one_table)
{
  for (int i = 0; i < info->dlpi_phnum; i++)
    {
      uintptr_t start = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
      uintptr_t end = start + info->dlpi_phdr[i].p_memsz;
      void *pages = (void *) (start / PAGE * PAGE);
      size_t length = end / PAGE * PAGE - (uintptr_t) pages;

      if (info->dlpi_phdr[i].p_type != PT_GNU_RELRO || (uintptr_t) one_table < start || (uintptr_t) one_table >= end)
        continue;
      if (mprotect (pages, length, PROT_READ | PROT_WRITE) == 0)
        {
          replace_operations ((void **) (start / 8 * 8), (void **) (end / 8 * 8));
          mprotect (pages, length, PROT_READ);
        }
      return 1;
    }
  return 0;
}

void
hook_stdio (void)
{
  file_read = dlsym (RTLD_NEXT, "_IO_file_read");
  file_write = dlsym (RTLD_NEXT, "_IO_file_write");
  file_close = dlsym (RTLD_NEXT, "_IO_file_close");
  pipe_close = dlsym (RTLD_NEXT, "_IO_proc_close");
  if (file_read != NULL && file_write != NULL && file_close != NULL && pipe_close != NULL)
    dl_iterate_phdr (hook_tables, dlsym (RTLD_NEXT, "_IO_file_jumps"));
}
