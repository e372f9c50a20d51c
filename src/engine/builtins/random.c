#include "engine/builtins/families.h"

const Builtin random_builtins[] = {{0}};
