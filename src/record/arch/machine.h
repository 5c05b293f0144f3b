/* The instructions that the preloaded library needs. It is built only for x86-64. */
#pragma once

#include "record/arch/frame-rule.h"

#include <elf.h>

#define STRATA_PAGE_SIZE 4096

/* Returns the result, or an error number negated. It leaves errno alone, and no other library can intercept it. */
static inline __attribute__ ((always_inline)) long
strata_system_call (long number, long a, long b, long c, long d, long e)
{
  register long r10 __asm__("r10") = d;
  register long r8 __asm__("r8") = e;

  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8) : "rcx", "r11", "memory");
  return number;
}

/* The registers at this point of the calling function. */
static inline __attribute__ ((always_inline)) void
strata_registers_capture (StrataRegisters *registers)
{
  __asm__ volatile("lea 0(%%rip), %%rax; mov %%rax, %0; mov %%rsp, %1; mov %%rbp, %2; mov %%rbx, %3"
                   : "=m"(registers->pc), "=m"(registers->sp), "=m"(registers->fp), "=m"(registers->bx)
                   :
                   : "rax");
}

/* Not memcpy(), which a program built with a sanitizer would report for reading between its variables. */
static inline void
strata_copy_bytes (void *to, const void *from, uint64_t size)
{
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

/* dlsym() does not see what glibc keeps only for old programs, and before 2.36 it gives the oldest of several versions.
 * The first prefix that fits a function names the version that its wrapper stands for. */
#define STRATA_OLDEST_SYMBOL_VERSION "GLIBC_2.2.5"
#define STRATA_SYMBOL_VERSIONS                                                                                         \
  { "__fxstatat", "GLIBC_2.4" }, { "__fxstat", "GLIBC_2.2.5" }, { "__lxstat", "GLIBC_2.2.5" },                         \
      { "__xstat", "GLIBC_2.2.5" }, { "pthread_cond_", "GLIBC_2.3.2" }, { "posix_spawn", "GLIBC_2.15" },
