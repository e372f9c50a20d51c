/* Running fused programs. */
#pragma once

#include "engine/core/backend.h"

bool gpu_launch(Context *context, Launch *launch);
