/* Values as text: for print(), f-strings and the plain output of what is not a tensor. */
#pragma once

#include <stdio.h>

#include "engine/eval/builtin.h"

/* Python's format specification: [[fill]align][sign][z][#][0][width][grouping][.precision][type] */
typedef struct FormatSpec {
    char fill[5];
    char align, sign, grouping, type; /* 0 where not given */
    bool alternate, no_negative_zero;
    int width, precision; /* -1 where not given */
} FormatSpec;

bool format_spec_parse(Context *context, const char *text, FormatSpec *spec);

/* With no precision or type in the spec, `digits` is the precision of number_format(). */
bool format_number(Context *context, FILE *output, const FormatSpec *spec, Number number,
                   Dtype dtype, int digits);
bool format_text(Context *context, FILE *output, const FormatSpec *spec, const char *text,
                 size_t length);

/* As print() writes it, with no last newline. `spec`, if not NULL, applies to each number in it. */
bool value_write(Engine *engine, FILE *output, Value value, const FormatSpec *spec);

/* The same as a string. `spec` may be empty. */
Value value_format(Engine *engine, Value value, const char *spec);

Value strings_join(Context *context, const Value *strings, int64_t count);

/* A string for the caller to fill; None on failure. */
Value string_new(Context *context, size_t length);
