#include "engine/builtins/families.h"

const Builtin file_builtins[] = {{0}};
