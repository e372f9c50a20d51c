#include "engine/builtins/families.h"

const Builtin order_builtins[] = {{0}};
