/* Reads the calling context tree of experiment.xml, and the modules, files and procedures that it refers to. */
#pragma once

#include "readers/hpctoolkit/xml-parse.h"

/* The first table has the elements that the tree refers to, and the one that starts it. The second has those within the
 * tree. Both end with a NULL name. */
extern const HpcElement hpc_table_elements[];
extern const HpcElement hpc_tree_elements[];

/* Whether the element is a node of the tree, so that its end removes it from the open nodes. */
gboolean hpc_element_is_node (const HpcElement *element);
