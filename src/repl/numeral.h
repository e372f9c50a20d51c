/* One element as text, and the columns in which elements line up: real parts at their decimal
 * points, and imaginary parts at their signs. */
#pragma once

#include "engine/engine.h"

typedef struct Numeral {
    char real[NUMBER_TEXT_SIZE];
    char imag[NUMBER_TEXT_SIZE]; /* with its sign; empty unless complex */
} Numeral;

typedef struct Column {
    int whole, fraction, imag; /* the widest of each that it holds */
} Column;

/* A whole number keeps all its digits, and a fraction enough of them to look like one. */
Numeral numeral_of(Number number, Dtype dtype, int precision);

void numeral_print(const Numeral *numeral, const Column *column, bool pad_right);

void column_admit(Column *column, const Numeral *numeral);
int column_width(const Column *column);
