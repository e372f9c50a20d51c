/* The rows of a text table, as the functions of a Format. */
#pragma once

#include "engine/io/source.h"

Node *table_read(Source *source);
Node *table_read_rows(Source *source, int64_t rows);
bool table_refill(Source *source, double *row);
void table_release(void *state);
