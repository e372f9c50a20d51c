/* Values as text: for print(), f-strings and the plain output of what is not a tensor. */
#pragma once

#include "engine/eval/builtin.h"
#include "engine/eval/text_builder.h"

/* Python's format specification: [[fill]align][sign][z][#][0][width][grouping][.precision][type] */
typedef struct FormatSpec {
    char fill[5];
    char align, sign, grouping, type; /* 0 where not given */
    bool alternate, no_negative_zero;
    int width, precision; /* -1 where not given */
} FormatSpec;

bool format_spec_parse(Context *context, const char *text, FormatSpec *spec);

/* With no precision or type in the spec, `digits` is the precision of number_format(). */
bool format_number(TextBuilder *output, const FormatSpec *spec, Number number, Dtype dtype,
                   int digits);
bool format_text(TextBuilder *output, const FormatSpec *spec, const char *text, size_t length);

/* As print() writes it, with no last newline. */
bool value_write(Engine *engine, FILE *output, Value value);

/* What print() does. */
bool values_print(Engine *engine, FILE *output, const Tuple *values, const char *separator,
                  const char *end);

/* As value_write(), but to a string. `spec`, unless it is empty, applies to each number in it. */
Value value_format(Engine *engine, Value value, const char *spec);

/* The same, added to text under way. The value may be an element. */
void value_append(Engine *engine, TextBuilder *text, const Value *value, const char *spec);

Value strings_join(Context *context, const Value *strings, int64_t count);

/* A string for the caller to fill; None on failure. */
Value string_new(Context *context, size_t length);
