#include <stdint.h>

typedef int64_t Key;
#define BITS 64
#define KEY_MIN INT64_MIN
#define KEY_MAX INT64_MAX
#define TABLE keys_64
#include "engine/cpu/vector/keys_template.h"
