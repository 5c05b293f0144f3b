/* Adds the values of each of a database's threads to the profile. They are read when a view asks for them. */
#pragma once

#include "readers/hpctoolkit/database.h"

/* Call it after adding the threads and the summary. */
void hpc_add_thread_values (HpcDatabase *database);
