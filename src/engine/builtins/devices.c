#include "engine/builtins/families.h"

const Builtin device_builtins[] = {{0}};
