/* The rows of a text table.
 *
 * One careful function reads a row and does all that a row can call for: it learns what kind each
 * column is, changes the form of the cells, and reports errors. Once those have settled, threads
 * read stretches of lines with a quick one, which changes nothing and gives up at any row that
 * needs more; the careful one then carries on from there. Both use the same cell_read(), so the
 * result does not depend on which of them ran. */
#pragma once

#include "engine/io/source.h"

Node *table_read(Source *source);
Node *table_read_rows(Source *source, int64_t rows);
bool table_refill(Source *source, double *row);
void table_release(void *state);
