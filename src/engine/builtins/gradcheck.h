/* gradcheck() finds <u, J v> for fixed, irregular u and v in two ways: by a pull back of u, and by
 * a central difference along v. That takes a few calls of the function, however large J is. */
#pragma once

#include "engine/eval/builtin.h"

Value gradcheck(const Call *call);
