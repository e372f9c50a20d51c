/* Elements as text, for every format that is text: the formats differ only in how they spell an
 * element and in what stands between two. Large tensors are formatted on all threads. */
#pragma once

#include "engine/core/number_text.h"
#include "engine/graph/graph.h"
#include "engine/io/output.h"

enum { ELEMENT_TEXT_SIZE = NUMBER_TEXT_SIZE + 32 };

typedef struct TextStyle {
    const char *separator; /* within a row; one or two characters */
    int brackets;          /* so many of the last dimensions are in [ ], and on one line */
    bool vector_is_row;    /* rather than a column */
    int precision;

    /* Writes at most ELEMENT_TEXT_SIZE bytes and returns their end. Null for number_format(). */
    char *(*spell)(char *text, Number number, Dtype dtype, int precision);
} TextStyle;

/* Writes nothing for an empty tensor. */
bool text_write(Graph *graph, Output *output, Node *tensor, const TextStyle *style);
