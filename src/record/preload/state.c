#include "record/preload/state.h"

StrataChannel *channel;
Process *process;
uint32_t space;
bool has_withdrawn;
bool is_confined;
__thread Thread self __attribute__ ((tls_model ("initial-exec")));
