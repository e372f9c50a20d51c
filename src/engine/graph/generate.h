/* Tensors that are arithmetic on their own positions, and so take no memory until stored. */
#pragma once

#include "engine/graph/node.h"

/* 0, 1, ... count - 1, as int64. */
Node *node_range(Graph *graph, Device device, int64_t count);

/* `count` evenly spaced float64 or complex128 numbers, with both ends exact. */
Node *node_linspace(Graph *graph, Device device, Number start, Number end, int64_t count);

Node *node_eye(Graph *graph, Dtype dtype, Device device, int64_t rows, int64_t columns);
