#include "engine/builtins/families.h"

const Builtin product_builtins[] = {{0}};
