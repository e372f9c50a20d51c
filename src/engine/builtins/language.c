#include "engine/builtins/families.h"

const Builtin language_builtins[] = {{0}};
