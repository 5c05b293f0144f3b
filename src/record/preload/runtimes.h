/* Has Node and Java write a map of the code that they generate. */
#pragma once

/* The mode in which to open @path as a stream. Each thread of an older Node would empty the map that this library asked
 * for, and then write over the others. */
const char *spare_own_map (const char *path, const char *mode);
