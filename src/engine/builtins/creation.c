#include "engine/builtins/families.h"

const Builtin creation_builtins[] = {{0}};
