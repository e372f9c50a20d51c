/* The matrix product. */
#pragma once

#include "engine/graph/node.h"

/* `left @ right`: vectors, matrices and broadcast batches of any dtypes, which it promotes. */
Node *node_matmul(Graph *graph, Node *left, Node *right);
