/* Streams are traced where their buffers meet the kernel, by replacing glibc's functions for that in its tables
 * of stream operations. This sees every way to use a stream, inlined ones too, and counts real system calls. */
#include "record/preload/io.h"
#include "record/preload/waits.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <sys/mman.h>

static ssize_t (*file_read) (FILE *, void *, ssize_t);
static ssize_t (*file_write) (FILE *, const void *, ssize_t);
static int (*file_close) (FILE *);
static int (*pipe_close) (FILE *);

static WRAPPER ssize_t
buffered_read (FILE *stream, void *data, ssize_t size)
{
  TRACE_IO ("read", prepare_transfer (stream->_fileno, size), file_read (stream, data, size), result < 0,
            report_transfer (io, STRATA_IO_READ | STRATA_IO_BUFFERED, stream->_fileno, result, AT_POSITION));
}

static WRAPPER ssize_t
buffered_write (FILE *stream, const void *data, ssize_t size)
{
  TRACE_IO ("write", prepare_transfer (stream->_fileno, size), file_write (stream, data, size), result <= 0 && size > 0,
            report_transfer (io, STRATA_IO_WRITE | STRATA_IO_BUFFERED, stream->_fileno, result, AT_POSITION));
}

static WRAPPER int
buffered_close (FILE *stream)
{
  int fd = stream->_fileno;
  Descriptor descriptor = prepare_close (fd);

  TRACE_IO ("fclose", false, file_close (stream), result < 0, report_close (io, fd, descriptor));
}

/* This is not reported as I/O, since its time is spent waiting for the child. */
static WRAPPER int
buffered_pipe_close (FILE *stream)
{
  if (is_recording ())
    forget_descriptors (stream->_fileno, stream->_fileno);
  WAIT_BODY (pipe_close (stream), CHILD, CHILD_END, NULL, false, );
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
      void *pages = (void *) (start / STRATA_PAGE_SIZE * STRATA_PAGE_SIZE);
      size_t length = end / STRATA_PAGE_SIZE * STRATA_PAGE_SIZE - (uintptr_t) pages;

      if (info->dlpi_phdr[i].p_type != PT_GNU_RELRO || (uintptr_t) one_table < start || (uintptr_t) one_table >= end)
        continue;
      if (SYSTEM_CALL (mprotect, pages, length, PROT_READ | PROT_WRITE) == 0)
        {
          replace_operations ((void **) (start / 8 * 8), (void **) (end / 8 * 8));
          SYSTEM_CALL (mprotect, pages, length, PROT_READ);
        }
      return 1;
    }
  return 0;
}

/* musl has no such tables, so there the bytes of streams are reported as not recorded. */
__attribute__ ((constructor (102))) static void
hook_streams (void)
{
  int saved_errno = errno;

  if (!is_recording ())
    return;
  self.in_library = true;
  file_read = find_next ("_IO_file_read");
  file_write = find_next ("_IO_file_write");
  file_close = find_next ("_IO_file_close");
  pipe_close = find_next ("_IO_proc_close");
  if (file_read != NULL && file_write != NULL && file_close != NULL && pipe_close != NULL)
    dl_iterate_phdr (hook_tables, find_next ("_IO_file_jumps"));
  dlerror ();
  self.in_library = false;
  errno = saved_errno;
}
