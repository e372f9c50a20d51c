#include <stdint.h>

typedef int32_t Key;
#define BITS 32
#define KEY_MIN INT32_MIN
#define KEY_MAX INT32_MAX
#define TABLE keys_32
#include "engine/cpu/vector/keys_template.h"
