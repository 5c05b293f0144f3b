/* Gives each opening of a file an id, and tells the recorder its name before the first call on it is reported. */
#pragma once

#include "record/preload/state.h"

/* Its id, or 0 if it is not open, together with these marks. */
typedef uint64_t Descriptor;

#define DESCRIPTOR_ID(descriptor) ((uint32_t) (descriptor))
#define DESCRIPTOR_IS_SEEKABLE (1ull << 32)
#define DESCRIPTOR_LACKS_ADDRESSES (1ull << 33)

/* What is known of @fd already, without asking the kernel. */
Descriptor peek_descriptor (int fd);
/* Also notices a number that has been closed and reused behind the wrappers' backs. */
Descriptor find_descriptor (int fd, int64_t now);
/* For a number that has just been opened. @path, which may be NULL, serves if /proc cannot name it. */
Descriptor add_descriptor (int fd, int directory, const char *path);
/* Returns an id that serves for one call by @path. */
uint32_t name_path (int directory, const char *path);
/* Reports the addresses of a socket that has been used. */
void describe_socket (int fd, Descriptor descriptor);
void forget_descriptors (unsigned first, unsigned last);
