#include "engine/builtins/families.h"

const Builtin scan_builtins[] = {{0}};
