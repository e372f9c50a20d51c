#include "engine/builtins/families.h"

const Builtin rearranging_builtins[] = {{0}};
