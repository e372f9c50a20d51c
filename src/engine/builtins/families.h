/* The engine's built-in functions, one file for each family. */
#pragma once

#include "engine/eval/builtin.h"

/* Ends with one of zeros. */
extern const Family builtin_families[];

extern const Builtin complex_builtins[];
extern const Builtin arithmetic_builtins[];
extern const Builtin logic_builtins[];
extern const Builtin elementary_builtins[];
extern const Builtin dtype_builtins[];
extern const Builtin creation_builtins[];
extern const Builtin random_builtins[];
extern const Builtin shape_builtins[];
extern const Builtin rearranging_builtins[];
extern const Builtin shorthand_builtins[];
extern const Builtin reduction_builtins[];
extern const Builtin statistics_builtins[];
extern const Builtin scan_builtins[];
extern const Builtin order_builtins[];
extern const Builtin product_builtins[];
extern const Builtin linalg_builtins[];
extern const Builtin factorisation_builtins[];
extern const Builtin norm_builtins[];
extern const Builtin fourier_builtins[];
extern const Builtin filter_builtins[];
extern const Builtin interpolation_builtins[];
extern const Builtin gradient_builtins[];
extern const Builtin device_builtins[];
extern const Builtin file_builtins[];
extern const Builtin language_builtins[];
extern const Builtin inspection_builtins[];
