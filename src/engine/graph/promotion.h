/* Which dtype operands meet in, and getting them there. For the constructors in this folder. */
#pragma once

#include "engine/graph/node.h"

/* The floating or complex dtype that an operation on `dtype` yields if it cannot stay exact. */
Dtype promotion_inexact(const Graph *graph, Dtype dtype);

/* An operand cast to `dtype`, noting for explain() why it yields to `other`, which may be NULL. */
Node *promotion_cast(Graph *graph, Node *x, Dtype dtype, const Node *other);
