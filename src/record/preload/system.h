/* What the library needs of the system. It goes to the kernel itself: the C library's functions lead back to the
 * wrappers, differ between C libraries, and may be intercepted by a sanitizer. Nothing here changes errno. */
#pragma once

#include "record/arch/machine.h"
#include "record/channel/channel.h"

#include <linux/stat.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <time.h>

#define EXPORT __attribute__ ((visibility ("default")))
#define ALWAYS_INLINE static inline __attribute__ ((always_inline))
#define NOINLINE __attribute__ ((noinline))
#define ROUND_UP(size, unit) (((size) + (unit) -1) / (unit) * (unit))

/* SYSTEM_CALL (read, fd, buffer, size) returns the result, or an error number negated. */
#define SYSTEM_CALL(...) SYSTEM_CALL_PADDED (__VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define SYSTEM_CALL_PADDED(name, a, b, c, d, e, ...)                                                                   \
  strata_system_call (SYS_##name, (long) (a), (long) (b), (long) (c), (long) (d), (long) (e))

void use_vdso (const StrataChannel *channel);
/* For a program that has forbidden itself the processor's clock. */
void avoid_vdso (void);
/* @offset is how far this process's clock is ahead of the recorder's. */
void set_clock_offset (int64_t offset);
/* The time on the recorder's clock. */
int64_t get_time (void);
int64_t read_clock (clockid_t clock);
int get_core (void);

/* Returns the length; @text ends with a NUL in any case. */
size_t read_file (const char *path, char *text, size_t size);
/* The file at @path, or if that is "", the one that @directory stands for. It asks no server. Returns as a system
 * call does. */
long examine_file (int directory, const char *path, struct statx *status);
bool is_readable (uint64_t address);
size_t measure_text (const char *text, size_t limit);
