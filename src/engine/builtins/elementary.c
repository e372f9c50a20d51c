#include "engine/builtins/families.h"

const Builtin elementary_builtins[] = {{0}};
